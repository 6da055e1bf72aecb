import { TestBed } from '@angular/core/testing';
import { until } from '../../../testing/fake-server';
import type { AskPart, ReplyPart, ToolPart } from '../../storage/reply-part';
import { TaskControls } from '../../tasks/engine/task-controls';
import { ToolBodies } from '../../tasks/view/tool-bodies';
import { layoutOf } from './layout/reply-layout';
import { ReplyParts } from './reply-parts';
import { runWords } from './tools/run-words';

const tool = (id: number, more: Partial<ToolPart> = {}): ToolPart => ({
  kind: 'tool',
  id: `t${id}`,
  title: `Step ${id}.`,
  status: 'done',
  category: 'read',
  output: `Output ${id}.`,
  ...more,
});

const approval = (id: number, status: AskPart['status'] = 'closed'): AskPart => ({
  kind: 'ask',
  id: `a${id}`,
  form: 'task',
  status,
  choices: status === 'open' ? undefined : [{ optionIds: ['yes'] }],
  questions: [
    {
      title: `May I ${id}?`,
      command: 'ls',
      options: [{ id: 'yes', label: 'Allow', kind: 'allow' }],
      multiple: false,
      freeText: false,
    },
  ],
});

const times = <T>(count: number, make: (at: number) => T | T[]) =>
  Array.from({ length: count }, (_, at) => make(at)).flat() as T[];

const frames = async (count: number) => {
  while (count--) await new Promise(requestAnimationFrame);
};

/** Shows a reply in a scroller as tall as a phone. */
async function show(parts: readonly ReplyPart[], live = false) {
  const fixture = TestBed.createComponent(ReplyParts);
  const host = fixture.nativeElement as HTMLElement;
  host.style.cssText = 'position: fixed; top: 0; width: 340px; height: 100vh; overflow: auto';
  const update = async (parts: readonly ReplyPart[], live = false) => {
    const inputs = { parts, task: live ? {} : undefined, conversationId: 'c', messageId: 'r' };
    for (const [name, value] of Object.entries(inputs)) fixture.componentRef.setInput(name, value);
    await fixture.whenStable();
  };
  const tap = async (selector: string, text = '') => {
    const all = [...host.querySelectorAll<HTMLElement>(selector)];
    all.find((each) => each.textContent.includes(text))!.click();
    await frames(2);
    await fixture.whenStable();
  };
  const cards = () =>
    [...host.querySelectorAll('hf-tool-card span.title')].map((each) => each.textContent);
  await update(parts, live);
  return { host, update, tap, cards };
}

describe('The line of a run of tool calls', () => {
  const of = (category: string, count: number) => times(count, (at) => tool(at, { category }));

  it('counts each kind of work, in the singular and the plural', () => {
    expect(runWords([...of('execute', 3), ...of('read', 14)])).toBe(
      'Read 14 files, ran 3 commands',
    );
    expect(runWords(['read', 'edit', 'execute', 'search', 'x'].flatMap((it) => of(it, 1)))).toBe(
      'Read 1 file, changed 1 file, ran 1 command, searched once, used 1 other tool',
    );
    expect(runWords(of('constructor', 5))).toBe('Used 5 tools');
  });

  it('counts a file that was changed twice once', () => {
    const diffSummary = [{ path: 'a.ts', added: 1, removed: 0 }];
    expect(runWords(times(4, (at) => tool(at, { category: 'edit', diffSummary })))).toBe(
      'Changed 1 file',
    );
  });
});

describe('A reply with many tool calls', () => {
  beforeEach(() =>
    TestBed.configureTestingModule({
      providers: [TaskControls, ToolBodies].map((provide) => ({ provide, useValue: {} })),
    }),
  );

  it('shows a short run whole, and folds a long one until it is tapped', async () => {
    const reply = await show(times(3, tool));
    expect(reply.cards().length).toBe(3);
    await reply.update(times(6, tool));
    expect(reply.host.textContent.trim()).toBe('Read 6 files');
    await reply.tap('button');
    expect(reply.cards().length).toBe(6);
    await reply.tap('button');
    expect(reply.cards()).toEqual([]);
  });

  it('leaves failures, the running step and an open ask in sight', async () => {
    const parts: ReplyPart[] = times(200, (at) => [tool(at), approval(at)]);
    parts[2] = tool(1, { status: 'failed' });
    parts[101] = approval(50, 'open');
    const reply = await show([...parts, tool(200, { status: 'running' })], true);
    expect(reply.cards()).toEqual(['Step 1.', 'Step 200.']);
    expect(reply.host.textContent).toContain('1 failed');
    expect(reply.host.textContent.match(/May I \d+/g)).toEqual(['May I 50']);
  });

  it('renders an open ask however far away it is', async () => {
    const rest = times<ReplyPart>(500, (at) => [tool(at), { kind: 'text', text: 'Next.' }]);
    const reply = await show(
      [
        ...rest,
        approval(0, 'open'),
        ...rest.map((it, at) => (it.kind === 'tool' ? tool(1000 + at) : it)),
      ],
      true,
    );
    await frames(3);
    expect(reply.host.querySelector('hf-ask-card button')?.textContent).toContain('Allow');
  });

  it('keeps a card open as its run folds, and when the reply is shown again as stored', async () => {
    const live = await show(times(2, tool), true);
    await live.tap('summary', 'Step 0.');
    await live.update(times(50, tool), true);
    expect(live.cards()).toEqual(['Step 0.', 'Step 49.']);
    expect(live.host.textContent).toContain('Output 0.');
    await live.tap('button');

    const stored = await show(times(50, tool));
    await until(() => stored.host.textContent.includes('Output 0.'));
    expect(stored.cards()).toContain('Step 1.');
  });

  const between: Record<string, (at: number) => ReplyPart[]> = {
    nothing: () => [],
    text: (at) => [{ kind: 'text', text: `Now **${at}**.` }],
    thinking: () => [{ kind: 'thinking', text: 'Hm.' }],
    approvals: (at) => (at % 2 ? [approval(at)] : []),
  };
  for (const [name, partsAfter] of Object.entries(between)) {
    it(`stays small with ${name} between 2,000 calls, opened and scrolled through`, async () => {
      const parts = times(2000, (at) => [tool(at), ...partsAfter(at)]);
      const { host, update, tap, cards } = await show([], true);
      const counts: number[] = [];
      const count = async () => {
        await frames(3);
        counts.push(host.querySelectorAll('*').length);
      };
      for (let length = 500; length <= parts.length; length += 500) {
        await update(parts.slice(0, length), true);
        await count();
      }
      await update(structuredClone(parts));
      if (name !== 'text') await tap('button');
      await until(() => cards().includes('Step 1.'));
      for (let stop = 1; stop <= 10; stop++) {
        host.scrollTop = (host.scrollHeight * stop) / 10;
        await count();
      }
      expect(Math.max(...counts)).toBeLessThan(1500);
      expect(cards()).toContain('Step 1999.');
      expect(cards()).not.toContain('Step 1.');
      expect(host.textContent.match(/Step \d+\./g)?.length).toBe(2000);
    }, 60_000);
  }

  it('lays out only the last block again after a delta', () => {
    const above = times<ReplyPart>(2000, (at) => [{ kind: 'text', text: 'Next.' }, tool(at)]);
    const kind = jasmine.createSpy().and.returnValue('text');
    above[0] = Object.defineProperty({ ...above[0] }, 'kind', { get: kind });
    const context = { opened: new Set<string>(), live: true };
    const before = layoutOf([...above, { kind: 'text', text: 'A' }], context);
    kind.calls.reset();
    const after = layoutOf([...above, { kind: 'text', text: 'AB' }], context, before);
    expect(after.blocks.filter((block, at) => block !== before.blocks[at]).length).toBe(1);
    expect(kind).not.toHaveBeenCalled();
  });
});
