import type { Page } from '@playwright/test';

/**
 * Freezes a page as Android freezes a WebView in the background: it is hidden, and runs no script
 * until the returned function is called.
 */
export async function freeze(page: Page): Promise<() => Promise<void>> {
  // Playwright's own session emulates focus, which keeps a page awake whatever another session asks.
  const session = (page as any)._connection.toImpl(page).delegate._mainFrameSession._client;
  const froze = await page.evaluateHandle(() => {
    const seen = { value: false };
    document.addEventListener('freeze', () => (seen.value = true), { once: true });
    return seen;
  });
  await session.send('Emulation.setFocusEmulationEnabled', { enabled: false });
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });

  return async () => {
    await session.send('Page.setWebLifecycleState', { state: 'active' });
    await session.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    if (!(await froze.evaluate(({ value }) => value))) throw new Error('The page never froze');
  };
}

/** Tells a page that its tab is hidden, or shown again. Its scripts keep running. */
export function setHidden(page: Page, hidden: boolean): Promise<void> {
  return page.evaluate((hidden) => {
    Object.defineProperties(document, {
      hidden: { value: hidden, configurable: true },
      visibilityState: { value: hidden ? 'hidden' : 'visible', configurable: true },
    });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}
