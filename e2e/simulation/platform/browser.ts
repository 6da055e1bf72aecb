// What the engine takes from a browser and from Capacitor's plugins, for each device by itself.
import '@angular/compiler';
import '@angular/localize/init';
import { running, type Machine } from '../world/world.ts';

export interface Browser extends Machine {
  readonly storage: Map<string, string>;
  hidden: boolean;
  readonly fetch: typeof fetch;
  onStateChange?: (state: { isActive: boolean }) => void;
}

const browser = () => running.getStore()!.machine as Browser;

const localStorage = {
  getItem: (key: string) => browser().storage.get(key) ?? null,
  setItem: (key: string, value: string) => void browser().storage.set(key, value),
  removeItem: (key: string) => void browser().storage.delete(key),
};

const document = {
  get hidden() {
    return browser().hidden;
  },
  querySelector: () => null,
};

Object.defineProperty(globalThis, 'localStorage', { value: localStorage });
Object.assign(globalThis, {
  document,
  location: new URL('https://gateway.test/'),
  fetch: (url: URL, init: RequestInit) => browser().fetch(url, init),
});

export const App = {
  async addListener(_: string, listener: Browser['onStateChange']) {
    browser().onStateChange = listener;
    return { remove: async () => undefined };
  },
};

export const SecureStorage = {
  getItem: async (key: string) => localStorage.getItem(key),
  setItem: async (key: string, value: string) => localStorage.setItem(key, value),
  removeItem: async (key: string) => localStorage.removeItem(key),
};

/** A device has one tab. */
export class TabLock {
  acquire = async () => undefined;
}
