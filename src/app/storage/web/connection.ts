import * as SQLite from '@effect/wa-sqlite';
import loadModule from '@effect/wa-sqlite/dist/wa-sqlite.mjs';
import wasmUrl from '@effect/wa-sqlite/dist/wa-sqlite.wasm' with { loader: 'file' };
import type { BoundSql, Row } from '../sqlite';
import type { PagedFile } from './paged-file';
import { PagedVfs } from './paged-vfs';

/** Opens a connection to a file. */
export type Connect = (file: PagedFile) => Connection;

/** Loads SQLite's WebAssembly build. */
export async function loadEngine(): Promise<Connect> {
  const module: unknown = await loadModule({ locateFile: () => wasmUrl });
  const api = SQLite.Factory(module);
  const vfs = new PagedVfs(module);
  api.vfs_register(vfs);
  return (file) => {
    vfs.opening = file;
    return new Connection(api, api.open_v2('main', undefined, PagedVfs.NAME));
  };
}

/** An open database, whose statements run at once. */
export class Connection {
  constructor(
    private readonly api: SQLiteAPI,
    private readonly db: number,
  ) {}

  run(sql: string, values: BoundSql['values'] = []): Row[] {
    const rows: Row[] = [];
    for (const statement of this.api.statements(this.db, sql)) {
      this.api.bind_collection(statement, values.map(exact));
      const names = this.api.column_names(statement);
      while (this.api.step(statement) === SQLite.SQLITE_ROW) {
        const row = this.api.row(statement);
        rows.push(Object.fromEntries(names.map((name, index) => [name, row[index]])) as Row);
      }
    }
    return rows;
  }

  close(): void {
    this.api.close(this.db);
  }
}

/** The package would bind a whole number above 32 bits, such as a time, as a floating-point one. */
function exact(value: string | number | null): string | number | bigint | null {
  return typeof value === 'number' && Number.isSafeInteger(value) ? BigInt(value) : value;
}
