import type { Browser } from '@playwright/test';
import { build } from 'esbuild';
import { alternately, cpuOf, FLUSH_CHARS, PHONE, reply, type Figure } from './measure.ts';

/** The streaming renderer against plain text, `streaming-markdown`, and parsing everything on each flush. */
export async function rendering(chromium: Browser): Promise<Figure[]> {
  const { outputFiles } = await build({
    entryPoints: [`${import.meta.dirname}/rendering-page.ts`],
    bundle: true,
    minify: true,
    write: false,
  });
  await using page = await chromium.newPage(PHONE);
  await page.addStyleTag({ path: 'src/app/markdown/markdown.css' });
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.evaluate('ready');
  const input = [reply('mixed', 100), FLUSH_CHARS];
  const run = async (kind: string) =>
    (
      await cpuOf(page, () =>
        page.evaluate((args) => (window as any).stream(...args), [kind, ...input]),
      )
    ).main;

  const [plain, ours, peer] = await alternately(
    ...['plain', 'ours', 'peer'].map((kind) => () => run(kind)),
  );
  const everything = await run('everything');
  return [
    {
      name: '100 KB mixed, against plain text',
      value: ours / plain,
      goal: 2.5,
      detail: `${ours | 0} ms against ${plain | 0}`,
    },
    {
      name: '100 KB mixed, against streaming-markdown',
      value: ours / peer,
      goal: 0.5,
      detail: `against ${peer | 0} ms`,
    },
    {
      name: '100 KB mixed, against parsing everything',
      value: ours / everything,
      goal: 0.1,
      detail: `against ${everything | 0} ms`,
    },
  ];
}
