import { highlighter } from '../../markdown/highlighter';
import { blocksOf } from './code-lines';
import { segmentsOf, type Highlight } from './segments';

const hunkOf = (lines: string[]) => ({ path: 'a', old_start: 10, new_start: 20, lines });

/** Each line's text, with brackets around what is marked. */
function shown(lines: string[], highlight: Highlight = () => undefined): string[] {
  return blocksOf(hunkOf(lines)).flatMap((block) => {
    const segments = segmentsOf(block, highlight);
    return block.flat().map((line) =>
      segments
        .get(line)!
        .map(({ text, marked }) => (marked ? `[${text}]` : text))
        .join('')
        .replaceAll('][', ''),
    );
  });
}

describe('the lines of a change', () => {
  it('are numbered on each side, also across blocks', () => {
    const lines = blocksOf(hunkOf([...Array(130).fill('+a'), '-b', '\\ No newline', ' c'])).flat(2);
    expect(lines.slice(-3).map((line) => [line.old, line.new, line.unterminated])).toEqual([
      [undefined, 149, false],
      [10, undefined, true],
      [11, 150, false],
    ]);
  });

  it('mark the words that changed, in any script and for any number of lines', () => {
    expect(shown(['-let a = 1;', '+let b = 1;'])).toEqual(['let [a] = 1;', 'let [b] = 1;']);
    expect(shown(['-税率是十九', '+税率是七'])).toEqual(['税率是[十九]', '税率是[七]']);
    expect(shown(['-call(one, two)', '+call(one,', '+three)'])).toEqual([
      'call(one,[ two])',
      'call(one,',
      '[three])',
    ]);
    expect(shown(['-nothing alike', '+other words'])).toEqual(['nothing alike', 'other words']);
  });

  it('show a carriage return only where it differs, and every other hidden character', () => {
    expect(shown([' a\r', '+b\u202e\r'])).toEqual(['a', 'b⟨U+202E⟩']);
    expect(shown(['-a\r', '+a'])).toEqual(['a[⟨CR⟩]', 'a']);
  });

  it('keep their text and their marks when they are coloured', async () => {
    const colour = await highlighter;
    const lines = [' /* <b> &amp;', '-old */ let s = "a b";', '+old */ let s = "a c";', ' '];
    expect(shown(lines, (code) => colour(code, 'ts'))).toEqual(shown(lines));
    const [block] = blocksOf(hunkOf(lines));
    expect(segmentsOf(block, (code) => colour(code, 'ts')).get(block[1][0])![0].scope).toBe(
      'hljs-comment',
    );
  });
});
