import { isHashed } from '../protocol/hashed-file';

declare const self: ServiceWorkerGlobalScope;
/** The build's files, relative to the app's address, and a hash of them all. */
declare const BUILD: { readonly version: string; readonly files: readonly string[] };

/** How long a load waits for the server before it starts from the stored copy. */
const PATIENCE_MS = 2000;
/** With these a proxy asks for its own login, which the user must be able to reach. */
const LOGIN_STATUSES = [401, 403, 407];

const SCOPE = self.registration.scope;
/** Several gateways may share an origin, each under a prefix of its own. */
const CACHE_PREFIX = `holdfast ${SCOPE} `;
const CACHE = CACHE_PREFIX + BUILD.version;

/** Stores this version whole, or not at all. A redirect leads to a proxy's login page, not to a file. */
export async function storeApp(): Promise<void> {
  const requests = ['./', ...BUILD.files].map((file) => new Request(file, { redirect: 'error' }));
  await (await caches.open(CACHE)).addAll(requests);
}

/** Answers for the app's own files. Every other request goes to the network untouched. */
export function answerFromApp(event: FetchEvent): void {
  const { request } = event;
  const address = request.url.replace(/[?#].*/s, '');
  if (request.method !== 'GET' || !address.startsWith(SCOPE)) return;
  const file = address.slice(SCOPE.length);
  if (request.mode === 'navigate' && (file === '' || file === 'index.html')) {
    event.respondWith(newestPage(request));
    event.waitUntil(dropOldVersions(event.resultingClientId));
  } else if (isHashed(file)) {
    // It may be a file of an older version, which the server no longer has.
    event.respondWith(caches.match(address).then((stored) => stored ?? fetch(request)));
  } else if (BUILD.files.includes(file)) {
    event.respondWith(storedCopy(address).then((stored) => stored ?? fetch(request)));
  }
}

function storedCopy(address: string): Promise<Response | undefined> {
  return caches.match(address, { cacheName: CACHE });
}

/** The server's page decides a load's version. If the server is down or slow, the stored one does. */
async function newestPage(request: Request): Promise<Response> {
  const stored = await storedCopy(SCOPE);
  if (!stored) return fetch(request);
  // A request that was left hanging would hold up the next load's, in the browser's cache.
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  const answer = await fetch(request, { signal: patience.signal }).catch(() => stored);
  clearTimeout(timer);
  const wantsLogin = answer.type === 'opaqueredirect' || LOGIN_STATUSES.includes(answer.status);
  return answer.ok || wantsLogin ? answer : stored;
}

/** Deletes other versions' files, if the page that has just loaded is the only one that is open. */
async function dropOldVersions(pageId: string): Promise<void> {
  await self.clients.get(pageId);
  const [pages, names] = await Promise.all([self.clients.matchAll(), caches.keys()]);
  const { installing, waiting } = self.registration;
  if (installing || waiting || pages.some(({ id }) => id !== pageId)) return;
  const old = names.filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
}
