import { inject, Injectable, InjectionToken } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { CapacitorSQLite } from '@capacitor-community/sqlite';
import { firstValueFrom, from, timeout } from 'rxjs';
import { MIGRATIONS } from './migrations';
import { Serial } from './serial';

export type Value = string | number | null | undefined;
export type Row = Record<string, Value>;

export interface Statement {
  readonly statement: string;
  readonly values: readonly Value[];
  /** The first key of every row that it writes, where that is known. An observer then rereads only those. */
  readonly subject?: string;
}

/** Rereads a table after a write. `subjects` is absent if any row may have changed. */
type Refresh = (subjects?: ReadonlySet<string>) => Promise<unknown>;

export function sql(statement: string, ...values: Value[]): Statement {
  return { statement, values };
}

/** Without this, deleted text would stay readable in the file. */
const SECURE_DELETE = sql('PRAGMA secure_delete = ON');

export const DATABASE_NAME = new InjectionToken<string>('Database name', {
  factory: () => 'holdfast',
});

/** The database cannot be used, and has been left as it was. */
export class UnusableDatabase extends Error {
  constructor(
    readonly reason: 'newer' | 'damaged',
    cause?: unknown,
  ) {
    super(`The database is ${reason}`, { cause });
  }
}

/** jeep-sqlite never answers an `open` if the first page is damaged or its own code does not load. */
const OPEN_MS = 15_000;

/** The drivers cut text at a NUL, drop a BOM and mangle a lone surrogate, so these are escaped. */
const UNSAFE_CHARACTERS = /[\0\ufeff\uffff\p{Cs}]/gu;
const escape = (text: string): string =>
  text.replace(
    UNSAFE_CHARACTERS,
    (char) => `\uffff${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
const unescape = (text: string): string =>
  text.replace(/\uffff([0-9a-f]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
const escaped = ({ statement, values }: Statement): { statement: string; values: Value[] } => ({
  statement,
  values: values.map((value) => (typeof value === 'string' ? escape(value) : (value ?? null))),
});

/** The app's SQLite database. Calls run one at a time, and each write is one durable transaction. */
@Injectable({ providedIn: 'root' })
export class Database {
  readonly #connection = { database: inject(DATABASE_NAME), readonly: false };
  readonly #queue = new Serial();
  readonly #observers = new Set<{ pattern: RegExp; refresh: Refresh }>();
  #closed = false;

  async open(): Promise<void> {
    const web = Capacitor.isNativePlatform() ? undefined : await import('./web-store');
    let version: number;
    try {
      await web?.openWebStore(this.#connection.database);
      await this.#connect();
      const [check] = await this.query(sql('PRAGMA quick_check(1)'));
      if (check?.['quick_check'] !== 'ok') throw new Error(String(check?.['quick_check']));
      version = Number((await this.query(sql('PRAGMA user_version')))[0]?.['user_version']);
    } catch (cause) {
      throw new UnusableDatabase('damaged', cause);
    }
    if (version > MIGRATIONS.length) throw new UnusableDatabase('newer');
    const steps = MIGRATIONS.slice(version).flat();
    if (steps.length === 0) return;
    await this.write(
      [...steps, `PRAGMA user_version = ${MIGRATIONS.length}`].map((step) => sql(step)),
    );
  }

  /** Waits for the write under way, and refuses all later ones. */
  close(): Promise<void> {
    return this.#queue.run(async () => void (this.#closed = true));
  }

  query(statement: Statement): Promise<Row[]> {
    return this.#queue.run(async () => {
      const result = await CapacitorSQLite.query({ ...this.#connection, ...escaped(statement) });
      const rows = (result.values ?? []) as Row[];
      for (const row of rows) {
        for (const [column, value] of Object.entries(row)) {
          if (typeof value === 'string') row[column] = unescape(value);
        }
      }
      return rows;
    });
  }

  /** Commits all the statements or none. It resolves once they are stored and observers have caught up. */
  async write(statements: readonly Statement[]): Promise<void> {
    if (statements.length === 0) return;
    await this.#queue.run(async () => {
      if (this.#closed) throw new Error('The database is closed');
      // It is set before every write, because a browser's save resets it.
      await CapacitorSQLite.query({ ...this.#connection, ...escaped(SECURE_DELETE) });
      const set = statements.map(escaped);
      await CapacitorSQLite.executeSet({ ...this.#connection, set, transaction: true });
      if (!Capacitor.isNativePlatform()) await this.#save();
    });
    const refreshes = [...this.#observers].map(async ({ pattern, refresh }) => {
      const naming = statements.filter(({ statement }) => pattern.test(statement));
      const subjects = naming.flatMap(({ subject }) => subject ?? []);
      if (naming.length)
        await refresh(subjects.length < naming.length ? undefined : new Set(subjects));
    });
    // The write has succeeded, so an observer's failure must not be reported as a failed write.
    await Promise.allSettled(refreshes);
  }

  /** Calls `refresh` after each write that names the table. It returns a function that unsubscribes. */
  observe(table: string, refresh: Refresh): () => void {
    const observer = { pattern: new RegExp(`\\b${table}\\b`), refresh };
    this.#observers.add(observer);
    return () => void this.#observers.delete(observer);
  }

  async #connect(): Promise<void> {
    // After a reload of the WebView the plugin still holds the old connection. This closes it.
    await CapacitorSQLite.checkConnectionsConsistency({ dbNames: [], openModes: [] }).catch(
      () => undefined,
    );
    await CapacitorSQLite.createConnection({
      ...this.#connection,
      encrypted: false,
      mode: 'no-encryption',
      version: 1,
    });
    await firstValueFrom(from(CapacitorSQLite.open(this.#connection)).pipe(timeout(OPEN_MS)));
  }

  async #save(): Promise<void> {
    try {
      await CapacitorSQLite.saveToStore(this.#connection);
    } catch (error) {
      // Reload the stored copy, or the next save would include a write that was reported as failed.
      await CapacitorSQLite.open(this.#connection);
      throw error;
    }
  }
}
