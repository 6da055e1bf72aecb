import { launchChromium } from '../support/chromium.ts';
import { tour } from './tour.ts';

const SIZES = { 360: [360, 740], 412: [412, 860], tablet: [1024, 768] };
const shots = new Map<string, Buffer>();

await using chromium = await launchChromium();
for (const language of ['en', 'zh'] as const) {
  await using context = await chromium.newContext({
    locale: language === 'zh' ? 'zh-CN' : 'en-US',
    viewport: { width: 412, height: 860 },
    deviceScaleFactor: 1.5,
    hasTouch: true,
    reducedMotion: 'reduce',
  });
  const page = await context.newPage();
  await tour(page, language, async (name) => {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      // A wide screen would close the drawer that these have open.
      for (const size of [
        '360',
        ...(['conversations', 'search', 'archive'].includes(name) ? [] : ['tablet']),
        '412',
      ]) {
        const [width, height] = SIZES[size as keyof typeof SIZES];
        await page.setViewportSize({ width, height });
        await page.evaluate(
          () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
        shots.set(
          `${language}-${colorScheme}-${size} ${name}`,
          await page.screenshot({ animations: 'disabled' }),
        );
      }
    }
    await page.setViewportSize({ width: 360, height: 740 });
    await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
    shots.set(`${language}-large-360 ${name}`, await page.screenshot({ animations: 'disabled' }));
    await page.evaluate(() => (document.documentElement.style.fontSize = ''));
    await page.setViewportSize({ width: 412, height: 860 });
  });
}

/** Lays some of the shots out on one picture. */
async function sheet(path: string, keys: string[], columns: number, width: number): Promise<void> {
  await using page = await chromium.newPage({ viewport: { width, height: 100 } });
  const images = keys.map(
    (key) => `<img src="data:image/png;base64,${shots.get(key)!.toString('base64')}">`,
  );
  await page.setContent(
    `<style>body { display: grid; grid-template-columns: repeat(${columns}, 1fr); gap: 20px; margin: 20px; background: #12564c } img { width: 100%; border-radius: 18px }</style>${images.join('')}`,
  );
  await page.screenshot({ path, fullPage: true });
}

for (const [variant, keys] of Map.groupBy(shots.keys(), (key) => key.split(' ')[0])) {
  const columns = variant.endsWith('tablet') ? 3 : 6;
  const count = columns === 3 ? 9 : 12;
  for (let at = 0; at < keys.length; at += count) {
    const path = `test-results/screens/${variant}-${at / count + 1}.png`;
    await sheet(path, keys.slice(at, at + count), columns, 2000);
  }
}
await sheet(
  'docs/screens.png',
  ['en-light-412 reply', 'en-dark-412 ask', 'en-light-412 overview', 'zh-dark-412 conversations'],
  4,
  1500,
);
console.log('Wrote test-results/screens and docs/screens.png.');
