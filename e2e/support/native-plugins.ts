import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/**
 * Stands in for the Android halves of the plugins that are not ours. The database is real SQLite in
 * a file that outlasts the page; the rest only remembers what it is told.
 */
export class NativePlugins {
  readonly database: DatabaseSync;
  readonly secrets = new Map<string, string>();
  readonly barStyles: string[] = [];
  permission = 'prompt';
  /** Makes every write fail, as on a full disk. */
  writesFail = false;

  constructor(folder: string) {
    this.database = new DatabaseSync(join(folder, 'holdfastSQLite.db'));
    this.database.exec('PRAGMA synchronous = OFF');
  }

  readonly methods: Record<string, Record<string, (options: any) => unknown>> = {
    CapacitorSQLite: {
      checkConnectionsConsistency: () => ({ result: false }),
      createConnection: () => ({}),
      open: () => ({}),
      query: ({ statement, values }) => ({
        values: this.database.prepare(statement).all(...values),
      }),
      executeSet: ({ set }) => {
        this.database.exec('BEGIN');
        try {
          for (const { statement, values } of set) this.database.prepare(statement).run(...values);
          if (this.writesFail) throw new Error('database or disk is full');
          this.database.exec('COMMIT');
        } finally {
          if (this.database.isTransaction) this.database.exec('ROLLBACK');
        }
        return {};
      },
    },
    SecureStorage: {
      internalGetItem: ({ prefixedKey }) => ({ data: this.secrets.get(prefixedKey) ?? null }),
      internalSetItem: ({ prefixedKey, data }) => void this.secrets.set(prefixedKey, data),
      internalRemoveItem: ({ prefixedKey }) => ({ success: this.secrets.delete(prefixedKey) }),
    },
    LocalNotifications: {
      checkPermissions: () => ({ display: this.permission }),
      requestPermissions: () => ({ display: (this.permission = 'granted') }),
    },
    SystemBars: { setStyle: ({ style }) => void this.barStyles.push(style) },
    App: { minimizeApp: () => ({}) },
  };
}
