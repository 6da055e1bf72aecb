import { showComponent } from '../../../testing/show-component';
import { until } from '../../../testing/fake-server';
import { PlanList } from './plan-list';
import { ThinkingCard } from './thinking-card';
import { ToolCard } from './tools/tool-card';
import { UserText } from './user-text';

/** The direction in which some words are laid out. */
function directionAt(host: HTMLElement, words: string): string {
  const holders = [...host.querySelectorAll('*')].filter((it) => it.textContent.includes(words));
  return getComputedStyle(holders.at(-1)!).direction;
}

describe('text outside markdown', () => {
  const text = 'Please translate this:\n`run()` מריץ בדיקות.\n\n```\n// הערה\n```\nReact هي مكتبة.';
  const expectDirections = (host: HTMLElement) =>
    expect(['Please', 'run()', 'מריץ', 'הערה', 'مكتبة'].map((it) => directionAt(host, it))).toEqual(
      ['ltr', 'ltr', 'rtl', 'ltr', 'rtl'],
    );

  it('runs line by line in its own direction in a message', async () => {
    const host = await showComponent(UserText, { text });
    expect(host.textContent.trim()).toBe(text);
    expectDirections(host);
  });

  it('does so in thinking', async () => {
    const host = await showComponent(ThinkingCard, { text });
    host.querySelector('summary')!.click();
    await until(() => host.textContent.includes(text));
    expectDirections(host);
  });

  it('does so in a plan, whose marks change sides', async () => {
    const items = ['`a.ts` לתקן את', 'Run the tests'].map((text) => ({ text, status: 'pending' }));
    const host = await showComponent(PlanList, { items });
    const rows = [...host.querySelectorAll('li')];
    expect(rows.map((row) => getComputedStyle(row).direction)).toEqual(['rtl', 'ltr']);
  });

  it('is free of terminal codes in a tool’s title and output', async () => {
    const output = '1%\r\x1b[31mFAIL\x1b[0m\r\n\x1b[3';
    const tool = { title: '\x1b[1mnpm test\x1b[0m', status: 'done', output };
    const host = await showComponent(ToolCard, {
      tool,
      owner: { conversationId: 'c', requestId: 'r' },
    });
    expect(host.querySelector('.title')!.textContent).toBe('npm test');
    host.querySelector('summary')!.click();
    await until(() => host.querySelector('pre'));
    expect(host.querySelector('pre')!.textContent).toBe('FAIL\n');
  });
});
