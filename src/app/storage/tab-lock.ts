const LOCK = 'holdfast-owner';
const BUSY_AFTER_MS = 500;

/**
 * Makes one tab the owner of the database, because each keeps pages and tasks in memory. It is a
 * Web Lock where there is one. A page on plain HTTP has none, so it holds an IndexedDB connection.
 */
export class TabLock {
  readonly #channel = new BroadcastChannel(LOCK);
  #release?: () => void;

  /** `stopWriting` runs when another tab takes over, and must stop all writing. */
  constructor(stopWriting: () => Promise<void>) {
    this.#channel.onmessage = () => {
      const release = this.#release;
      this.#release = undefined;
      if (release) void stopWriting().finally(release);
    };
  }

  /** Resolves when this tab is the owner. `onBusy` is called if another tab keeps it waiting. */
  async acquire(onBusy: () => void): Promise<void> {
    const timer = setTimeout(onBusy, BUSY_AFTER_MS);
    this.#release = await (isSecureContext ? webLock() : connectionLock());
    clearTimeout(timer);
  }

  /** Asks the owning tab to give up the lock. */
  takeOver(): void {
    this.#channel.postMessage('resign');
  }
}

function webLock(): Promise<() => void> {
  return new Promise((granted) => {
    void navigator.locks.request(LOCK, () => new Promise<void>((release) => granted(release)));
  });
}

/** Uses IndexedDB as a lock: a delete waits for all open connections, and the next open waits for it. */
function connectionLock(): Promise<() => void> {
  indexedDB.deleteDatabase(LOCK);
  const request = indexedDB.open(LOCK);
  return new Promise((granted, failed) => {
    request.onsuccess = () => granted(() => request.result.close());
    request.onerror = () => failed(request.error);
  });
}
