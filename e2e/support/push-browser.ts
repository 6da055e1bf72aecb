import type { BrowserContext, Page } from '@playwright/test';

/**
 * Chromium can subscribe only with Google's service. This puts `address` in its place, as a
 * subscription that outlives the page. All that follows a push's arrival is the browser's own.
 */
export async function subscribeAt(context: BrowserContext, address: object): Promise<void> {
  await context.addInitScript((address) => {
    if (!('PushManager' in window)) return;
    const subscription = {
      toJSON: () => address,
      unsubscribe: async () => localStorage.removeItem('subscribed'),
    };
    Object.assign(PushManager.prototype, {
      getSubscription: async () => (localStorage.getItem('subscribed') ? subscription : null),
      subscribe: async () => (localStorage.setItem('subscribed', 'yes'), subscription),
    });
  }, address);
}

/** Hands a decrypted push to the origin's worker. `page` is any page of that origin. */
export async function deliverPush(page: Page, data: string): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => {
      if (first) resolve(first.registrationId);
    }),
  );
  await devtools.send('ServiceWorker.enable');
  const { origin } = new URL(page.url());
  const registrationId = await registered;
  await devtools.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data });
  await devtools.detach();
}

/** The notifications that are showing, as title and body. */
export function shownNotifications(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({ title, body }) => `${title} | ${body}`).sort();
  });
}

/**
 * Gives the worker a tap on its first notification. No test can press a real one, and only a real
 * one may open or focus a window, so this returns the address of the window that the worker asked for.
 */
export function tapNotification(context: BrowserContext): Promise<string | undefined> {
  return context.serviceWorkers()[0].evaluate(async () => {
    const worker = self as any;
    let opened, handled;
    worker.clients.openWindow = async (url: string) => (opened = url);
    worker.WindowClient.prototype.focus = async () => undefined;
    const [notification] = await worker.registration.getNotifications();
    const event = new worker.NotificationEvent('notificationclick', { notification });
    event.waitUntil = (work: Promise<void>) => (handled = work);
    worker.dispatchEvent(event);
    await handled;
    return opened;
  });
}
