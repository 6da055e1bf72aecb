import { effect, inject, Injectable, isDevMode, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { Servers } from '../servers/servers';
import { preload } from './preload';

/** Fetching what the page has not needed yet must not hold up the first chat. */
const INSTALL_AFTER_MS = 5000;

/** Keeps the web app on the device: its files in a service worker, and its data out of a browser's clean-ups. */
@Injectable({ providedIn: 'root' })
export class Installation {
  readonly #evictable = signal(false);

  /** False on plain HTTP, in the Android app, and under the development server, which builds no worker. */
  readonly possible = 'serviceWorker' in navigator && !Capacitor.isNativePlatform() && !isDevMode();

  /** Whether the browser has refused to keep the app's data when space runs short. */
  readonly evictable = this.#evictable.asReadonly();

  constructor() {
    const servers = inject(Servers);
    // Firefox asks the user, so this waits until there is something to keep.
    const asking = effect(() => {
      if (!this.possible || servers.signedIn().length === 0) return;
      asking.destroy();
      void navigator.storage.persist().then((granted) => this.#evictable.set(!granted));
    });
  }

  /** Fetches the rest of the app while the server can be reached. With no worker, only this page keeps it. */
  start(): void {
    setTimeout(() => {
      void preload();
      if (this.possible) this.worker().catch(console.warn);
    }, INSTALL_AFTER_MS);
  }

  /** Installs the worker unless it is there, and resolves once it is active. */
  async worker(): Promise<ServiceWorkerRegistration> {
    const { serviceWorker } = navigator;
    const registration =
      (await serviceWorker.getRegistration().then(ifOwn)) ??
      (await serviceWorker.register('service-worker.js'));
    const installing = registration.installing ?? registration.waiting;
    if (registration.active || !installing) return registration;
    // `ready` would wait for ever for a worker whose files could not be fetched.
    const failed = new Promise<never>((_, reject) =>
      installing.addEventListener('statechange', () => {
        if (installing.state === 'redundant') reject(new Error('The worker did not install'));
      }),
    );
    return Promise.race([serviceWorker.ready, failed]);
  }
}

/** Under a path prefix, the page may also be in the scope of another app's worker. */
function ifOwn(found?: ServiceWorkerRegistration): ServiceWorkerRegistration | undefined {
  return found?.scope === new URL('./', document.baseURI).href ? found : undefined;
}
