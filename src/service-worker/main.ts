// The web build's service worker. `scripts/lib/service-worker.ts` bundles it, with its list of files.
import { setOwnerTab } from '../app/notifications/web/notices';
import { answerFromApp, storeApp } from './app-files';
import { announcePush, openNotified } from './pushes';

declare const self: ServiceWorkerGlobalScope;

// A new worker can take over at once, because it goes on serving an open tab that tab's own files.
self.addEventListener('install', (event) =>
  event.waitUntil(storeApp().then(() => self.skipWaiting())),
);
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('fetch', answerFromApp);
// A page's only message says that it has the database.
self.addEventListener('message', (event) =>
  event.waitUntil(setOwnerTab((event.source as Client).id)),
);
self.addEventListener('push', (event) => event.waitUntil(announcePush(event.data?.json())));
self.addEventListener('notificationclick', (event) =>
  event.waitUntil(openNotified(event.notification)),
);
