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
  readonly #fieldByColumn: Map<string, Field<T>>;

  constructor(
    readonly name: string,
    private readonly key: readonly Field<T>[],
    private readonly codecs: Readonly<Record<Field<T>, keyof typeof CODECS>>,
    private readonly defaults: Partial<T> = {},
  ) {
    this.#fields = Object.keys(codecs) as Field<T>[];
    this.#fieldByColumn = new Map(this.#fields.map((field) => [columnOf(field), field]));
  }

  /** Selects whole rows. `clause` is the SQL that follows the table's name. */
  select(clause = '', ...values: Value[]): Statement {
    return sql(`SELECT * FROM ${this.name} ${clause}`, ...values);
  }

  read(row: Row): T {
    const record: Record<string, unknown> = {};
    for (const [column, field] of this.#fieldByColumn) {
      const value = row[column] ?? undefined;
      if (value !== undefined) record[field] = CODECS[this.codecs[field]].decode(value);
    }
    return record as T;
  }

  insert(record: T, onConflict: 'REPLACE' | 'IGNORE' = 'REPLACE'): Statement {
    const columns = [...this.#fieldByColumn.keys()].join(', ');
    const marks = this.#fields.map(() => '?').join(', ');
    const statement = `INSERT OR ${onConflict} INTO ${this.name} (${columns}) VALUES (${marks})`;
    return this.#bind(statement, { ...this.defaults, ...record }, this.#fields);
  }

  /** Updates one row, if it exists. `changes` holds both the row's key and its new values. */
  update(changes: Partial<T>): Statement {
    const fields = this.#fields.filter((field) => field in changes && !this.key.includes(field));
    const statement = `UPDATE ${this.name} SET ${assign(fields, ', ')} WHERE ${assign(this.key, ' AND ')}`;
    return this.#bind(statement, changes, [...fields, ...this.key]);
  }

  /** Deletes the rows that have these values. */
  delete(where: Partial<T>): Statement {
    const fields = this.#fields.filter((field) => field in where);
    return this.#bind(`DELETE FROM ${this.name} WHERE ${assign(fields, ' AND ')}`, where, fields);
  }

  #bind(
    statement: string,
    record: Record<string, unknown>,
    fields: readonly Field<T>[],
  ): Statement {
    const values = fields.map((field) =>
      record[field] === undefined ? null : CODECS[this.codecs[field]].encode(record[field]),
    );
    return { statement, values, subject: record[this.key[0] ?? '']?.toString() };
  }
}

function assign(fields: readonly string[], separator: string): string {
  return fields.map((field) => `${columnOf(field)} = ?`).join(separator);
}
