export type Value = string | number | null | undefined;
export type Row = Record<string, Value>;

export interface BoundSql {
  readonly statement: string;
  readonly values: (string | number | null)[];
}

/** One platform's SQLite. Its caller makes one call at a time. */
export interface Sqlite {
  /** Opens the database, or an empty one, and changes nothing in it. */
  open(name: string): Promise<void>;
  query(sql: BoundSql): Promise<Row[]>;
  /** Commits all the statements or none, and resolves once they are on disk. What they delete is overwritten. */
  transact(set: BoundSql[]): Promise<void>;
}
