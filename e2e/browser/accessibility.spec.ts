import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { tour } from '../screens/tour.ts';

const LOOKS = [
  { language: 'en', locale: 'en-US', colorScheme: 'light', textSize: '200%' },
  { language: 'zh', locale: 'zh-CN', colorScheme: 'dark', textSize: '100%' },
] as const;

for (const { language, locale, colorScheme, textSize } of LOOKS) {
  test.describe(`in ${locale}, ${colorScheme}, with text at ${textSize}`, () => {
    test.use({
      locale,
      colorScheme,
      viewport: { width: 360, height: 740 },
      reducedMotion: 'reduce',
    });

    test('no screen has an axe violation or runs off the side', async ({ page }) => {
      test.slow();
      await page.addInitScript(
        (size) =>
          addEventListener(
            'DOMContentLoaded',
            () => (document.documentElement.style.fontSize = size),
          ),
        textSize,
      );
      await tour(page, language, async (name) => {
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        expect
          .soft(
            violations.flatMap(({ id, nodes }) =>
              nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`),
            ),
            name,
          )
          .toEqual([]);
        const overflow = await page
          .locator('main .scroller')
          .evaluateAll((all) =>
            Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)),
          );
        expect.soft(overflow, name).toBe(0);
      });
    });
  });
}
