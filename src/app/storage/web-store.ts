import { CapacitorSQLite } from '@capacitor-community/sqlite';
import { defineCustomElement } from 'jeep-sqlite/dist/components/jeep-sqlite.js';

/** The part of jeep-sqlite's element that it does not declare. */
interface JeepElement extends HTMLElement {
  store: {
    getItem(key: string): Promise<Uint8Array | null>;
    removeItem(key: string): Promise<void>;
  };
}

const SQLITE_HEADER = 'SQLite format 3\0';

/** Sets up jeep-sqlite, which runs SQLite in the page and keeps each database whole in IndexedDB. */
export async function openWebStore(database: string): Promise<void> {
  defineCustomElement();
  let element = document.querySelector<HTMLElement>('jeep-sqlite') as JeepElement | null;
  if (!element) {
    element = document.createElement('jeep-sqlite') as HTMLElement as JeepElement;
    element.setAttribute('wasmpath', 'assets');
    element.hidden = true;
    document.body.append(element);
    await CapacitorSQLite.initWebStore();
  }
  const stored = await element.store.getItem(`${database}SQLite.db`);
  // jeep-sqlite saves by removing the stored copy and then writing the new one, so a reload in between
  // would erase everything. Without the removal, a save is one atomic replace. This must follow the
  // read above, because the store sets its methods on first use.
  element.store.removeItem = () => Promise.resolve();
  // jeep-sqlite would hang for ever on a file that is not a database.
  if (stored?.length && new TextDecoder().decode(stored.subarray(0, 16)) !== SQLITE_HEADER) {
    throw new Error('The stored file is not a database');
  }
}
