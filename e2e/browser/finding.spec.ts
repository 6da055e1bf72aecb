import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp' });

/** The highlighted words, if the first of them can be seen at its place on the screen. */
function seenWords(page: Page): Promise<string | undefined> {
  return page.evaluate(() => {
    const [range] = (CSS.highlights.get('found') ?? []) as Iterable<Range>;
    const { x = 0, y = 0, height = 0 } = range?.getBoundingClientRect() ?? {};
    const top = document.elementFromPoint(x + 2, y + height / 2);
    return range && top?.contains(range.startContainer) ? `${range}` : undefined;
  });
}

test('finds words wherever they are, lands on them each time, and exports it all', async ({
  app,
  desk,
  agent,
}) => {
  const { page } = app;
  const lines = (word: string) =>
    `${'filler line\n\n'.repeat(150)}${word}\n\n${'filler line\n\n'.repeat(150)}`;
  const first = await desk.begin(agent, 'Investigate', 'Looking.');
  first.think('Perhaps a quokka');
  for (let step = 0; step < 60; step++) {
    const output = step === 5 ? lines('ENOSPC') : 'fine';
    first.tool({ id: `t${step}`, title: `Step ${step}`, status: 'completed', output });
    if (step % 5 === 0) first.say(`Past ${step}.`);
  }
  const options = [{ optionId: 'a', name: 'Use marzipan', kind: 'allow_once' as const }];
  void first.ask('Go on?', { options }).then(() => first.finish(lines('**北京烤鸭**')));
  await desk.button('Use marzipan').click();
  await expect(desk.stopButton).toBeHidden();
  await desk.begin(agent, 'Next', 'An unfinished zebra');

  const hits = page
    .getByRole('navigation')
    .getByRole('link')
    .filter({ has: page.locator('mark') });
  for (const word of ['ENOSPC', '烤鸭', 'quokka', 'marzipan', 'zebra', 'ENOSPC']) {
    await page.getByRole('searchbox').fill(word.toLowerCase());
    await app.hurry(expect(hits.locator('mark')).toHaveText([word]));
    await expect(hits).not.toContainText('**');
    await hits.click();
    await expect.poll(() => seenWords(page), word).toBe(word);
  }
  await page.mouse.move(1200, 300);
  await page.mouse.wheel(0, 5000);
  await expect.poll(() => seenWords(page)).toBeUndefined();
  await hits.click();
  await expect.poll(() => seenWords(page)).toBe('ENOSPC');

  await app.send('Afterwards');
  expect(await app.exported()).toMatch(
    /quokka.*ENOSPC.*Answer: Use marzipan.*北京烤鸭.*Next.*unfinished zebra\n\n> This reply was still being written.*Afterwards\n\n> Queued\n$/s,
  );
});
