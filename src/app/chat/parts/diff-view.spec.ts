import type { Type } from '@angular/core';
import type { FileDiff, Hunk } from '../../../protocol/task-events';
import { until } from '../../../testing/fake-server';
import { showComponent } from '../../../testing/show-component';
import { DiffView } from './diff-view';
import { HunksView } from './hunks-view';
import { revealed } from './revealed';

async function show(component: Type<unknown>, name: string, value: unknown) {
  const host = await showComponent(component, { [name]: value });
  const rows = (selector = '.block > div') =>
    [...host.querySelectorAll<HTMLElement>(selector)].map(
      ({ dataset, textContent }) => `${dataset['line'] ?? ''}|${textContent}`,
    );
  return { host, rows };
}
const showHunks = (hunks: Hunk[]) => show(HunksView, 'hunks', hunks);
const showDiff = (diff: Omit<FileDiff, 'path'>) =>
  show(DiffView, 'diff', { path: 'a.txt', ...diff });
const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`);

describe('revealed', () => {
  it('writes out what would be invisible, or would reorder the text', () => {
    expect(
      revealed('a\u202eb\u2066c\u200bd\x1b[8me\rf\0\u00a0\u{e0041}\u3164\ud800\u2028x\ufe0f'),
    ).toBe(
      'a⟨U+202E⟩b⟨U+2066⟩c⟨U+200B⟩d⟨ESC⟩[8me⟨CR⟩f⟨U+0000⟩⟨U+00A0⟩⟨U+E0041⟩⟨U+3164⟩⟨U+D800⟩⟨U+2028⟩x⟨U+FE0F⟩',
    );
  });

  it('leaves ordinary text alone', () => {
    const text = 'echo "你好 שלום é"\n\t⚠️ 👩🏽‍💻 ❤️‍🔥';
    expect(revealed(text)).toBe(text);
  });
});

describe('hf-hunks', () => {
  it('groups hunks by path, and numbers their lines', async () => {
    const { host, rows } = await showHunks([
      { path: 'a', old_start: 9, new_start: 19, lines: [' x', '-y', '+z', '+', ' w'] },
      { path: 'b', old_start: 1, new_start: 1, lines: ['+new'] },
      { path: 'a', old_start: 40, new_start: 51, lines: ['-gone'] },
    ]);
    expect([...host.querySelectorAll('bdi')].map((path) => path.textContent)).toEqual(['a', 'b']);
    expect(rows()).toEqual([
      '19| x',
      '10|-y',
      '20|+z',
      '21|+',
      '22| w',
      '|⋯',
      '40|-gone',
      '1|+new',
    ]);
  });

  it('hides nothing in a path or a line, however long', async () => {
    const long = `+ls${' '.repeat(500)}${'x'.repeat(500)}`;
    const { host, rows } = await showHunks([
      { path: 'a\u202etxt\n', old_start: 1, new_start: 1, lines: ['+<b>\u202e\n-b', long] },
    ]);
    expect(host.querySelector('bdi')!.textContent).toBe('a⟨U+202E⟩txt⟨LF⟩');
    expect(rows()).toEqual(['1|+<b>⟨U+202E⟩⟨LF⟩-b', `2|${long}`]);
    expect(host.scrollWidth).toBe(300);
  });

  it('holds all of 20,000 lines, and draws only those near the screen', async () => {
    const lines = Array.from({ length: 20_000 }, (_, at) => `+line ${at}`);
    const { host, rows } = await showHunks([{ path: 'a', old_start: 1, new_start: 1, lines }]);
    expect(host.textContent.match(/\+line \d+/g)?.length).toBe(20_000);
    host.style.cssText += 'display: block; height: 300px; overflow: auto';
    await until(() => {
      host.scrollTop = host.scrollHeight;
      return rows('.added').at(-1) === '20000|+line 19999';
    });
    expect(host.querySelectorAll('*').length).toBeLessThan(2000);
  });
});

describe('hf-diff-view', () => {
  it('shows the hunks that it is given', async () => {
    const hunks = [{ path: 'a.txt', old_start: 1100, new_start: 1100, lines: ['-a', '+b'] }];
    const { rows } = await showDiff({ old_text: 'a\n', new_text: 'b\n', hunks });
    expect(rows()).toEqual(['1100|-a', '1100|+b']);
  });

  it('says when nothing changes, and when a new file is empty', async () => {
    const same = await showDiff({ old_text: 'a\n', new_text: 'a\n' });
    expect(same.host.textContent).toMatch(/a\.txt.*No line changes/);
    const empty = await showDiff({ new_text: '' });
    expect(empty.host.textContent).toMatch(/a\.txt.*The file is new and empty/);
  });

  it('shows a change of only line endings, or of the final newline', async () => {
    const endings = await showDiff({ old_text: 'a\r\n', new_text: 'a\n' });
    expect(endings.rows()).toEqual(['1|-a⟨CR⟩', '1|+a']);
    const final = await showDiff({ old_text: 'a\n', new_text: 'a' });
    expect(final.rows()).toEqual(['1|-a', '1|+a', '|No newline at the end of the file']);
  });

  it('shows no deletion for a very large insertion', async () => {
    const old = numbered(50, 'old');
    const { host, rows } = await showDiff({
      old_text: old.join(''),
      new_text: old.toSpliced(20, 0, ...numbered(3000, 'new')).join(''),
    });
    expect(host.querySelector('.counts')!.textContent).toBe('+3000 −0');
    expect(rows().slice(2, 4)).toEqual(['20| old 20', '21|+new 1']);
  });
});
