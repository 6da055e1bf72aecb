import { TestBed } from '@angular/core/testing';
import * as fc from 'fast-check';
import { until } from '../../testing/fake-server';
import { Markdown } from './markdown';
import { parser, render } from './parser';
import { StreamingRenderer } from './streaming-renderer';

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');

const BLOCKS = [
  '# Title',
  'Setext\n---',
  'Some **bold**, `code`, 你好 and a [link][ref].',
  '[ref]: https://example.com',
  '> quoted\nlazily',
  '- [x] done\n- [ ] open\n\n  loose',
  '    indented',
  '$$\na\n=\nb\n$$',
  `\`\`\`\n${lines(40, (at) => `line ${at}\n`)}\n\`\`\``,
  lines(40, (at) => `1. item ${at}\n   - inner`),
  `| a | b |\n|---|--:|\n${lines(40, (at) => `| ${at} | x |`)}`,
  'word '.repeat(900),
  'שלום `a()` עולם\n- אחת\n- two',
  '**重要：**见[a.ts](src/a b.ts:1)，$5 or $x$',
  `\`\`\`md\n${'line 1\n```sh\nline 2\n```\n'.repeat(9)}\`\`\``,
];

describe('streaming markdown', () => {
  const oneShot = (text: string) => {
    const template = document.createElement('template');
    const context = { missing: new Set<never>() };
    template.innerHTML = render(parser.parse(text, context), context);
    return [...template.content.children].map(({ outerHTML }) => outerHTML);
  };

  it('ends as one parse does, and loses no word on the way, however it is split', async () => {
    const document_ = fc.tuple(
      fc.array(fc.constantFrom(...BLOCKS), { maxLength: 20 }),
      fc.constantFrom('\n\n', '\n', '\r\n\r\n'),
    );
    await fc.assert(
      fc.property(
        document_,
        fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 5 }),
        ([blocks, gap], sizes) => {
          const text = blocks.join(gap);
          const host = document.createElement('div');
          const renderer = new StreamingRenderer(host);
          for (let at = 0, turn = 0; at < text.length; turn++)
            renderer.stream(text.slice(0, (at += sizes[turn % sizes.length])));
          for (const word of [/word/g, /line \d/g, /item \d/g])
            expect(host.textContent.match(word)?.length).toBe(text.match(word)?.length);
          renderer.finish(text).forEach((step) => step());
          expect(
            [...host.querySelectorAll(':scope > * > *')].map(({ outerHTML }) => outerHTML),
          ).toEqual(oneShot(text));
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it('keeps every space and whole characters where it cuts one endless line', () => {
    for (const unit of ['word ', '🙂']) {
      const text = unit.repeat(4000).trim();
      const host = document.createElement('div');
      const renderer = new StreamingRenderer(host);
      for (let at = 398; at < text.length + 398; at += 398) renderer.stream(text.slice(0, at));
      const pieces = [...host.querySelectorAll('p')].map(({ textContent }) => textContent);
      expect(pieces.length).toBeGreaterThan(1);
      expect(pieces.some((piece) => /\p{Surrogate}/u.test(piece))).toBeFalse();
      expect(pieces.join('') === text).toBeTrue();
    }
  });

  it('parses each character a bounded number of times, even in one endless block', () => {
    const parse = spyOn(parser, 'parse').and.callThrough();
    for (const text of [
      `\`\`\`\n${'code\n'.repeat(8000)}`,
      '- item\n'.repeat(6000),
      `a|b\n-|-\n${'1|2\n'.repeat(9000)}`,
      'word '.repeat(8000),
      '字'.repeat(40_000),
      '> q\n'.repeat(9000),
    ]) {
      parse.calls.reset();
      const renderer = new StreamingRenderer(document.createElement('div'));
      for (let at = 400; at < text.length; at += 400) renderer.stream(text.slice(0, at));
      expect(Math.max(...parse.calls.allArgs().map(([source]) => source.length))).toBeLessThan(
        4000,
      );
    }
  });
});

describe('hf-markdown', () => {
  async function show(text: string, streaming = false) {
    const fixture = TestBed.createComponent(Markdown, { inferTagName: true });
    const set = async (text: string, streaming: boolean) => {
      fixture.componentRef.setInput('text', text);
      fixture.componentRef.setInput('streaming', streaming);
      await fixture.whenStable();
    };
    await set(text, streaming);
    return { host: fixture.nativeElement as HTMLElement, set };
  }

  it('shows a wide table in the same columns while it streams as at its end', async () => {
    const row = (cell: string) => `|${` ${cell} |`.repeat(8)}\n`;
    for (const rows of [24, 90]) {
      const text =
        row('Head') + row('---') + row('a cell with several words 以及一些中文').repeat(rows);
      const { host, set } = await show('', true);
      host.style.cssText = 'display: block; width: 324px';
      for (let at = 400; at < text.length + 400; at += 400) await set(text.slice(0, at), true);
      const size = () => [host.offsetHeight, [...host.querySelectorAll('td')].at(-1)!.offsetWidth];
      const [height, width] = size();
      await set(text, false);
      expect(width).toBeGreaterThan(120);
      expect(Math.abs(size()[0] - height)).toBeLessThan(10);
      expect(size()[1]).toBe(width);
    }
  });

  it('keeps code where it was scrolled sideways, as it grows and ends', async () => {
    const code = (lines: number) => `\`\`\`\n${`${'wide '.repeat(40)}\n`.repeat(lines)}`;
    const { host, set } = await show(code(2), true);
    host.style.cssText = 'display: block; width: 324px';
    const box = host.querySelector('pre')!;
    box.scrollLeft = 200;
    await new Promise((scrolled) => box.addEventListener('scroll', scrolled));
    await set(code(3), true);
    expect(host.querySelector('pre')).toBe(box);
    for (const streaming of [true, false]) {
      await set(code(40), streaming);
      await until(() => host.textContent.match(/wide/g)!.length === 40 * 40);
      expect(new Set([...host.querySelectorAll('pre')].map((each) => each.scrollLeft))).toEqual(
        new Set([200]),
      );
    }
  });

  it('keeps a selection through streaming and the end', async () => {
    const start = `\`\`\`\nchosen\n${'more\n'.repeat(30)}`;
    const { host, set } = await show(start, true);
    getSelection()!.selectAllChildren(host.querySelector('code')!);
    const selected = String(getSelection());
    await set(start + 'more\n'.repeat(30), true);
    await set(`${start}${'more\n'.repeat(30)}\`\`\``, false);
    expect([String(getSelection()), selected.slice(0, 6)]).toEqual([selected, 'chosen']);
    getSelection()!.removeAllRanges();
    await until(() => host.querySelectorAll('pre').length === 1);
  });

  it('shows the end of a long reply at once, and then mends its start', async () => {
    const start = `[early][ref] $x$\n\n${'Filler\n\n'.repeat(100)}`;
    const { host, set } = await show(start, true);
    await set(`${start}Last\n\n[ref]: https://example.com`, false);
    expect(host.textContent).toMatch(/(Filler){100}Last$/);
    await until(() => host.querySelector('a') && host.querySelector('math'));
    expect(host.textContent.match(/Filler/g)?.length).toBe(100);
  });

  it('spreads a backlog over several frames, and then shows it whole', async () => {
    const { host, set } = await show('Start', true);
    await set(`Start\n\n${'Filler\n\n'.repeat(2000)}Last`, false);
    expect(host.textContent.length).toBeLessThan(4000);
    await until(() => host.textContent.endsWith('Last'));
    expect(host.textContent).toBe(`Start${'Filler'.repeat(2000)}Last`);
  });

  it('keeps HTML as text, drops script links, and loads an image only on a tap', async () => {
    const { host } = await show(
      '<img src=x onerror=1> [a](javascript:1) [b](https://example.com) ![" onload="1](https://127.0.0.1:1/p.png)\n\n```"><b>\n<b>\n```',
    );
    expect(host.querySelector('img, b, [onload]')).toBeNull();
    expect([...host.querySelectorAll('a')].map(({ href, target }) => [href, target])).toEqual([
      ['https://example.com/', '_blank'],
    ]);
    const image = spyOn(window, 'Image').and.returnValue(document.createElement('span') as any);
    host.querySelector<HTMLElement>('button.image')!.click();
    await until(() => image.calls.any());
    expect(image.calls.mostRecent().returnValue.src).toBe('https://127.0.0.1:1/p.png');
  });

  it('loads highlighting and maths when they are needed, and leaves prices alone', async () => {
    const { host } = await show(
      'From $5 to $10.\n\n$x^2$ and $\\href{javascript:1}{x}$\n\n```js\nconst a = 1;\n```',
    );
    await until(() => host.querySelector('.hljs-keyword') && host.querySelector('math msup'));
    expect(host.textContent).toContain('From $5 to $10.');
    expect(host.querySelector('[href]')).toBeNull();
  });

  it('loses no character of a formula, and scrolls a wide one from its start', async () => {
    const wide = `$$${'a + '.repeat(60)}z$$`;
    const { host } = await show(`$\\overline{x} = 5% + y$ and $\\nothing{x}$\n\nSo ${wide}`);
    host.style.width = '320px';
    await until(() => host.querySelector('.maths math'));
    expect(host.textContent).toContain('x=5%+y and $\\nothing{x}$');
    expect(getComputedStyle(host.querySelector('.tml-overline')!).borderTopStyle).toBe('solid');
    const frame = host.querySelector('.maths')!;
    const left = (element: Element) => element.getBoundingClientRect().left;
    expect(left(frame.querySelector('mi')!)).toBeGreaterThanOrEqual(left(frame));
    frame.scrollLeft = 100;
    expect([frame.scrollLeft, host.scrollWidth]).toEqual([100, 320]);
  });

  it('gives a label nothing to open, and keeps its target as text', async () => {
    const { host } = await show('[a](file:///a) [b]() ![c](/c.png) [d](x:" onclick="1"><b>)');
    expect(host.textContent).toBe('a b c d');
    expect(host.querySelector('a, button, img, b, [onclick]')).toBeNull();
  });

  it('runs each block in the direction of its words, and code from left to right', async () => {
    const text = [
      '# כותרת',
      '`npm test` מריץ בדיקות.',
      'React هي مكتبة لبناء الواجهات.',
      'The word שלום means peace.',
      '> ציטוט',
      '1. אחת\n2. Second item\n3. `x`\n   ```\n   // הערה\n   ```',
      '| ID | שם | תיאור |\n|-|-|-|\n| one | two | three |',
    ].join('\n\n');
    for (const streaming of [true, false]) {
      const { host } = await show(text, streaming);
      const directions = (selector: string) =>
        [...host.querySelectorAll(selector)].map((block) => getComputedStyle(block).direction);
      expect(directions('p')).toEqual(['rtl', 'rtl', 'ltr', 'rtl']);
      expect(directions('li')).toEqual(['rtl', 'ltr', 'rtl']);
      expect(new Set(directions('h1, blockquote, ol, table, tr'))).toEqual(new Set(['rtl']));
      expect(new Set(directions('code, pre, td'))).toEqual(new Set(['ltr']));
    }
  });

  it('shows terminal output clean, and does not parse it all again for each redraw', async () => {
    let text = `\x1b[32mok\x1b[0m\r\n\r\n\`\`\`\r\n${'\x1b[1mlog\x1b[m\r\n'.repeat(2000)}a\nb\nc\n`;
    const { host, set } = await show(text, true);
    const redraw = (step: number) => set((text += `\x1b[3Aa${step}\nb${step}\nc${step}\n`), true);
    await redraw(0);
    const parse = spyOn(parser, 'parse').and.callThrough();
    for (let step = 1; step < 10; step++) await redraw(step);
    expect(Math.max(...parse.calls.allArgs().map(([source]) => source.length))).toBeLessThan(200);
    for (const streaming of [true, false]) {
      await set(`${text}\x1b[3`, streaming);
      expect(host.textContent === `ok${'log\n'.repeat(2000)}a9\nb9\nc9\n`).toBeTrue();
    }
  });
});
