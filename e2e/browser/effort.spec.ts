// What the app does not do. The benchmarks time it; these count it.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures.ts';
import { expectStored, lengthen, readStored, replaceStored } from '../support/saves.ts';

test('changes no node and saves nothing while a task is silent', async ({ app, agent }) => {
  const { page } = app;
  await app.begin(agent, 'Work', 'Started');
  // Heartbeats come in real time, so the page's clock must not run on to the limit on silence.
  await page.clock.fastForward(10_000);
  await expectStored(page, 'Started');
  const effort = await page.evaluateHandle(() => {
    const counts = { nodes: 0, timers: 0, saves: 0 };
    const counting = <T extends object>(real: T, what: keyof typeof counts) =>
      new Proxy(real, {
        apply: (call: any, self, args) => (counts[what]++, Reflect.apply(call, self, args)),
      });
    new MutationObserver(({ length }) => (counts.nodes += length)).observe(document.body, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
    window.setTimeout = counting(setTimeout, 'timers');
    window.requestAnimationFrame = counting(requestAnimationFrame, 'timers');
    IDBObjectStore.prototype.put = counting(IDBObjectStore.prototype.put, 'saves');
    return counts;
  });
  await page.clock.runFor(20_000);
  const { timers, ...rest } = await effort.jsonValue();
  expect(rest).toEqual({ nodes: 0, saves: 0 });
  // A heartbeat may put off the limit on silence, and the last checkpoint may still be settling.
  expect(timers).toBeLessThan(10);
});

test('renders one page of a conversation of 2,000 messages, and more on request', async ({
  app,
  agent,
}, info) => {
  agent.echo();
  await app.send('Hello');
  await app.expectSettled('Hello', 'Re: Hello');
  const file = info.outputPath('long.db');
  writeFileSync(file, await readStored(app.page));
  lengthen(file, 2000, (at) => `Message ${at}`);
  await replaceStored(app.page, readFileSync(file));
  await app.reload();
  await expect(app.messages).toHaveCount(20);
  await expect(app.text('Message 1999')).toBeInViewport();
  await app.button('Show earlier').dispatchEvent('click');
  await expect(app.messages).toHaveCount(40);
  await expect(app.text('Message 1999')).toBeInViewport();
});
