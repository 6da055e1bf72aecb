import { promisifyRequest } from 'idb-keyval';

// The first release kept the whole file as one value in this IndexedDB database.
const DATABASE = 'jeepSqliteStore';
const STORE = 'databases';

/** The file that the first release left in this browser, if there is one. */
export async function readOldCopy(name: string): Promise<Uint8Array | undefined> {
  const connection = await promisifyRequest(indexedDB.open(DATABASE));
  try {
    if (!connection.objectStoreNames.contains(STORE)) return undefined;
    const store = connection.transaction(STORE).objectStore(STORE);
    const file = await promisifyRequest<Uint8Array | null>(store.get(`${name}SQLite.db`));
    return file ?? undefined;
  } finally {
    connection.close();
  }
}

/** Never fails: what is left is deleted at the next start, or when the tab that holds it closes. */
export function deleteOldCopy(): Promise<unknown> {
  const request = indexedDB.deleteDatabase(DATABASE);
  return new Promise((done) => (request.onsuccess = request.onerror = request.onblocked = done));
}
