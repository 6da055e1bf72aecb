import { CapacitorSQLite } from '@capacitor-community/sqlite';
import type { BoundSql, Row, Sqlite } from './sqlite';

/** Android's SQLite, through its Capacitor plugin. */
export class NativeSqlite implements Sqlite {
  #connection = { database: '', readonly: false };

  async open(database: string): Promise<void> {
    this.#connection = { database, readonly: false };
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
    await CapacitorSQLite.open(this.#connection);
    await this.query({ statement: 'PRAGMA secure_delete = ON', values: [] });
  }

  async query(sql: BoundSql): Promise<Row[]> {
    const { values = [] } = await CapacitorSQLite.query({ ...this.#connection, ...sql });
    return values as Row[];
  }

  async transact(set: BoundSql[]): Promise<void> {
    await CapacitorSQLite.executeSet({ ...this.#connection, set, transaction: true });
  }
}
