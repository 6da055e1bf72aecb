import { sql, type Row, type Statement, type Value } from './database';

interface Codec {
  encode(value: unknown): Value;
  decode(value: Value): unknown;
}

/** How a field is kept: as it is, as 0 or 1, or as JSON. */
const CODECS: Record<'plain' | 'flag' | 'json', Codec> = {
  plain: { encode: (value) => value as Value, decode: (value) => value },
  flag: { encode: Number, decode: Boolean },
  json: { encode: (value) => JSON.stringify(value), decode: (value) => JSON.parse(String(value)) },
};

/** Every field of a record, or of any member of a union of records. */
type Field<T> = T extends unknown ? keyof T & string : never;

const columnOf = (field: string): string =>
  field.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`);

/** Maps records to the rows of one table. A field's column is its name in snake case. */
export class Table<T extends object> {
  readonly #fields: Field<T>[];

  constructor(
    readonly name: string,
    private readonly key: readonly Field<T>[],
    private readonly codecs: Readonly<Record<Field<T>, keyof typeof CODECS>>,
    private readonly defaults: Partial<T> = {},
  ) {
    this.#fields = Object.keys(codecs) as Field<T>[];
  }

  /** Selects whole rows. `clause` is the SQL that follows the table's name. */
  select(clause = '', ...values: Value[]): Statement {
    return sql(`SELECT * FROM ${this.name} ${clause}`, ...values);
  }

  read(row: Row): T {
    const entries = this.#fields.flatMap((field) => {
      const value = row[columnOf(field)] ?? undefined;
      return value === undefined ? [] : [[field, CODECS[this.codecs[field]].decode(value)]];
    });
    return Object.fromEntries(entries) as T;
  }

  insert(record: T, onConflict: 'REPLACE' | 'IGNORE' = 'REPLACE'): Statement {
    const columns = this.#fields.map(columnOf).join(', ');
    const marks = this.#fields.map(() => '?').join(', ');
    const statement = `INSERT OR ${onConflict} INTO ${this.name} (${columns}) VALUES (${marks})`;
    return sql(statement, ...this.#values({ ...this.defaults, ...record }, this.#fields));
  }

  /** Updates one row, if it exists. `changes` holds both the row's key and its new values. */
  update(changes: Partial<T>): Statement {
    const fields = this.#fields.filter((field) => field in changes && !this.key.includes(field));
    const statement = `UPDATE ${this.name} SET ${assign(fields, ', ')} WHERE ${assign(this.key, ' AND ')}`;
    return sql(statement, ...this.#values(changes, [...fields, ...this.key]));
  }

  /** Deletes the rows that have these values. */
  delete(where: Partial<T>): Statement {
    const fields = this.#fields.filter((field) => field in where);
    return sql(
      `DELETE FROM ${this.name} WHERE ${assign(fields, ' AND ')}`,
      ...this.#values(where, fields),
    );
  }

  #values(record: Partial<T>, fields: readonly Field<T>[]): Value[] {
    return fields.map((field) => {
      const value = (record as Record<string, unknown>)[field];
      return value === undefined ? null : CODECS[this.codecs[field]].encode(value);
    });
  }
}

function assign(fields: readonly string[], separator: string): string {
  return fields.map((field) => `${columnOf(field)} = ?`).join(separator);
}
