import { inject, Injectable, InjectionToken, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { MIGRATIONS } from './migrations';
import { Serial } from './serial';
import type { BoundSql, Row, Sqlite, Value } from './sqlite';

export type { Row, Value };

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

export const DATABASE_NAME = new InjectionToken<string>('Database name', {
  factory: () => 'holdfast',
});

/** Loads this platform's SQLite, and never the other's. */
export const LOAD_SQLITE = new InjectionToken<() => Promise<Sqlite>>('SQLite', {
  factory: () => async () =>
    Capacitor.isNativePlatform()
      ? new (await import('./native-sqlite')).NativeSqlite()
      : (await import('./web/web-sqlite')).loadWebSqlite(),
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

/** SQLite's words for a damaged file. Android's plugin passes on no error code. */
const DAMAGE = /malformed database|image is malformed|not a database/;

/** The drivers cut text at a NUL, drop a BOM and mangle a lone surrogate, so these are escaped. */
const UNSAFE_CHARACTERS = /[\0\ufeff\uffff\p{Cs}]/gu;
const escape = (text: string): string =>
  text.replace(
    UNSAFE_CHARACTERS,
    (char) => `\uffff${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
const unescape = (text: string): string =>
  text.replace(/\uffff([0-9a-f]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
const escaped = ({ statement, values }: Statement): BoundSql => ({
  statement,
  values: values.map((value) => (typeof value === 'string' ? escape(value) : (value ?? null))),
});

/** The app's SQLite database. Calls run one at a time, and each write is one durable transaction. */
@Injectable({ providedIn: 'root' })
export class Database {
  readonly #name = inject(DATABASE_NAME);
  readonly #load = inject(LOAD_SQLITE);
  readonly #queue = new Serial();
  readonly #observers = new Set<{ pattern: RegExp; refresh: Refresh }>();
  readonly #damaged = signal(false);
  /** Set in `localStorage` once damage has been met, so that later starts look for it. */
  readonly #suspectKey = `${this.#name}-suspect`;
  #sqlite?: Sqlite;
  #closed = false;

  /** Whether a call has met a damaged page. Nothing is written after that. */
  readonly damaged = this.#damaged.asReadonly();

  async open(): Promise<void> {
    const sqlite = await this.#load();
    let version: number;
    try {
      await sqlite.open(this.#name);
      this.#sqlite = sqlite;
      version = Number((await this.query(sql('PRAGMA user_version')))[0]?.['user_version']);
      // The check reads the whole file, so an ordinary start does without it.
      if (version < MIGRATIONS.length || localStorage.getItem(this.#suspectKey))
        await this.#check();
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
    return this.#use(async (sqlite) => {
      const rows = await sqlite.query(escaped(statement));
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
    await this.#use(async (sqlite) => {
      if (this.#closed) throw new Error('The database is closed');
      if (this.#damaged()) throw new UnusableDatabase('damaged');
      await sqlite.transact(statements.map(escaped));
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

  async #check(): Promise<void> {
    const [check] = await this.query(sql('PRAGMA quick_check(1)'));
    if (check?.['quick_check'] !== 'ok') throw new Error(String(check?.['quick_check']));
    localStorage.removeItem(this.#suspectKey);
  }

  #use<T>(job: (sqlite: Sqlite) => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      if (!this.#sqlite) throw new Error('The database is not open');
      try {
        return await job(this.#sqlite);
      } catch (error) {
        if (!DAMAGE.test(String(error))) throw error;
        this.#damaged.set(true);
        localStorage.setItem(this.#suspectKey, 'true');
        throw new UnusableDatabase('damaged', error);
      }
    });
  }
}
