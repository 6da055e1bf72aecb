import { chmodSync, renameSync, rmSync } from 'node:fs';
import type { Project } from '../../gateway/testing/project.ts';
import type { TestAgent } from '../support/test-agent.ts';
import type { Guide } from './guide.ts';

const TAX = `import type { Line } from './cart';
import { rateFor } from './rates';

export interface Totals {
  net: number;
  tax: number;
}

/** The tax on a cart, in cents. */
export function taxOf(lines: Line[], country: string): number {
  const rate = rateFor(country);
  const taxes = lines.map((line) => Math.round(line.price * rate));
  return taxes.reduce((sum, tax) => sum + tax, 0);
}

export const ZERO: Totals = { net: 0, tax: 0 };
`;

/** What a task changed, a comment on it, an undo, and the folder's files. */
export async function tourOfChanges(guide: Guide, agent: TestAgent, project: Project) {
  const { page, composer, t, press, act, at, send, newChat } = guide;
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 120, height: 56 } });
  project.commit({
    'README.md': '# Shop\n\nTax is worked out in `src/tax.ts`.\n\n- Run `npm test`\n',
    'src/tax.ts': TAX,
    'src/old-rates.ts': 'export const rateFor = () => 0.19;\n',
    'test.sh': 'npm test\n',
    'todo.txt': 'Round once\n',
  });

  await newChat('coder');
  await composer.fill('Round the tax once, in @ta');
  await at('paths', 'src/tax.ts');
  await composer.fill('Round the tax once');
  await at('worktree', t('Use a git worktree of its own'));
  await send('Round the tax once');
  const run = await agent.run('Round the tax once');
  project.write({
    'src/tax.ts': TAX.replace('Math.round(line.price * rate)', 'line.price * rate').replace(
      /return (.*);/,
      'return Math.round($1);',
    ),
    'src/web/logo.png': picture,
  });
  renameSync(project.at('src/old-rates.ts'), project.at('src/rates.ts'));
  chmodSync(project.at('test.sh'), 0o755);
  rmSync(project.at('todo.txt'));
  run.finish('The tax is now rounded once, on the sum, in `src/tax.ts:13`.');
  await at('summary', '+2 −3');

  await press('Changes');
  // With large text the list fills the screen, and lines are drawn only as they come near it.
  await page.getByRole('button', { name: 'src/tax.ts' }).click();
  await at('changes', 'Math.round');
  await page.locator('.added code').last().click();
  await page.getByRole('textbox', { name: t('Comment') }).fill('Round half to even here');
  await at('comment', t('Go to the message'));
  await press('Undo');
  await at('undo', t('Undo these changes?'));
  await press('Cancel');
  await press('Go to the message');
  await at('comments', 'Round half to even here');

  await page.getByRole('link', { name: 'src/tax.ts:13' }).click();
  await at('file', 'Math.round');
  await press('Back');
  await act('Files');
  await at('files', 'README.md');
  await page.getByRole('button', { name: 'README.md' }).click();
  await at('markdown-file', 'Tax is worked out');
}
