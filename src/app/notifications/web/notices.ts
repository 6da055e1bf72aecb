// The page and the service worker both run this file, so it uses neither Angular nor the DOM.
import { createStore, get, set, update } from 'idb-keyval';

/** The conversation that a tap opens. Its id is the server's, where there is one. */
export interface Target {
  readonly conversationId: string;
  /** Absent from a push, which can have come from only one gateway. */
  readonly serverId?: string;
}

export interface Notice {
  /** The id of the ask or the request, where both the page and a push may tell of it. */
  readonly key?: string;
  readonly title: string;
  readonly body: string;
  readonly target: Target;
}

/** What the worker says, in the user's language. It has no translations of its own. */
export type Wording = Readonly<Record<'finished' | 'failed' | 'asking' | 'test', string>>;

const REMEMBERED_KEYS = 500;

const store = createStore('holdfast-notices', 'values');

/** None of these records is worth losing a notification for, as on a full disk. */
const ignore = (): undefined => undefined;

export function wording(): Promise<Wording | undefined> {
  return get<Wording>('wording', store).catch(ignore);
}

export function setWording(words: Wording): Promise<void> {
  return set('wording', words, store).catch(ignore);
}

/** The client id of the tab that last had the database. The worker may be restarted, so it is stored. */
export function ownerTab(): Promise<string | undefined> {
  return get<string>('owner', store).catch(ignore);
}

export function setOwnerTab(clientId: string): Promise<void> {
  return set('owner', clientId, store).catch(ignore);
}

/** Shows a notice in place of its conversation's last one. Returns false if it had been shown before. */
export async function showOnce(
  registration: ServiceWorkerRegistration,
  { key, title, body, target }: Notice,
): Promise<boolean> {
  let isNews = true;
  if (key !== undefined) {
    const remember = (keys: string[] = []): string[] => {
      isNews = !keys.includes(key);
      return isNews ? [key, ...keys].slice(0, REMEMBERED_KEYS) : keys;
    };
    await update('shown', remember, store).catch(ignore);
  }
  // Without `renotify`, a notice that replaces another would come in silence.
  const options = { body, data: target, tag: target.conversationId, renotify: true };
  if (isNews) await registration.showNotification(title, { ...options, icon: 'icon-192.png' });
  return isNews;
}

/** Has the app's badge count these conversations. */
export function setBadge(conversationIds: readonly string[]): Promise<void> {
  return changeBadge(() => conversationIds);
}

export function addToBadge(conversationId: string): Promise<void> {
  return changeBadge((ids) => [...new Set([...ids, conversationId])]);
}

async function changeBadge(change: (ids: readonly string[]) => readonly string[]): Promise<void> {
  if (!('setAppBadge' in navigator)) return;
  let ids: readonly string[] = [];
  await update<typeof ids>('waiting', (stored = []) => (ids = change(stored)), store).catch(ignore);
  await navigator.setAppBadge(ids.length).catch(ignore);
}
