import {
  addToBadge,
  ownerTab,
  showOnce,
  wording,
  type Target,
} from '../app/notifications/web/notices';
import type { PushMessage } from '../protocol/push-api';

declare const self: ServiceWorkerGlobalScope;

const HEADLINES = { completed: 'finished', failed: 'failed', ask: 'asking' } as const;

export async function announcePush(message: PushMessage | undefined): Promise<void> {
  if (!message) return;
  const words = await wording();
  if (message.type === 'test') {
    return self.registration.showNotification('Holdfast', {
      body: words?.test,
      icon: 'icon-192.png',
    });
  }
  const { type, conversation_id: conversationId, request_id, title, text = '', ask } = message;
  const shown = await showOnce(self.registration, {
    key: ask?.ask_id ?? request_id,
    title: [words?.[HEADLINES[type]], title].filter(Boolean).join(': '),
    body: text,
    target: { conversationId },
  });
  if (shown) await addToBadge(conversationId);
}

/** Shows a notification's conversation in the tab that has the database, or else in a new one. */
export async function openNotified(notification: Notification): Promise<void> {
  notification.close();
  const target: Target | null = notification.data;
  const ownerId = await ownerTab();
  const pages = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const owner = pages.find(({ id }) => id === ownerId);
  if (owner) {
    if (target) owner.postMessage(target);
    await owner.focus();
  } else {
    const route = target ? `#/notified?${new URLSearchParams({ ...target })}` : '';
    await self.clients.openWindow(self.registration.scope + route);
  }
}
