import { expect, test } from '../support/fixtures.ts';
import { freeze, setHidden } from '../support/freeze.ts';

test('has the whole text once, after being frozen from event 10 of 100', async ({ app, agent }) => {
  const pieces = Array.from({ length: 100 }, (_, index) => ` w${index}`);
  const run = await app.begin(agent, 'Count', 'Words:');
  run.say(...pieces.slice(0, 10));
  await expect(app.arriving).toContainText('w9');

  const thaw = await freeze(app.page);
  run.finish(...pieces.slice(10));
  await thaw();
  await app.expectSettled('Count', run.reply);
  expect(agent.prompts).toEqual(['Count']);
});

test('notifies once from a hidden tab, after five silent minutes', async ({ app, agent }) => {
  const shown = await app.page.evaluateHandle(() => {
    const bodies: string[] = [];
    // Chromium's headless shell cannot be made to grant it.
    Object.defineProperty(Notification, 'permission', { value: 'granted' });
    window.Notification = new Proxy(Notification, {
      construct(Real, [title, options]) {
        bodies.push(`${title} ${options?.body}`);
        return new Real(title, options);
      },
    });
    return bodies;
  });

  const run = await app.begin(agent, 'Build it', 'Building');
  await setHidden(app.page, true);
  await app.page.clock.fastForward('05:00');
  run.finish(' is done');
  await app.hurry(expect.poll(() => shown.jsonValue()).toHaveLength(1));
  await setHidden(app.page, false);
  await app.expectSettled('Build it', 'Building is done');
  expect(await shown.jsonValue()).toEqual([expect.stringContaining('Building is done')]);
});
