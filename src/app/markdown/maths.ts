import type { MarkdownIt } from 'markdown-it';

/** A longer formula stays text, which also bounds the search for its end. */
const LONGEST_TEX = 2000;

/** `$…$` needs no space inside its dollars and no digit after, so that prices stay prices. */
const INLINE =
  /^(?:\$\$([^$]+)\$\$|\\\[([^]+?)\\\]|\\\(([^]+?)\\\)|\$(?!\s)([^$\n]*[^$\s\\])\$(?!\d))/;
const FENCES: Readonly<Record<string, string>> = { $$: '$$', '\\[': '\\]' };

/** Finds TeX, as `maths` tokens whose `markup` says whether they are displayed. */
export function parseMaths(md: MarkdownIt): void {
  md.inline.ruler.before('escape', 'maths', (state, silent) => {
    const first = state.src[state.pos];
    if (first !== '$' && first !== '\\') return false;
    const match = INLINE.exec(
      state.src.slice(state.pos, Math.min(state.posMax, state.pos + LONGEST_TEX)),
    );
    if (!match) return false;
    if (!silent) {
      const display = match[1] ?? match[2];
      const token = state.push('maths', '', 0);
      token.content = display ?? match[3] ?? match[4] ?? '';
      token.markup = display ? 'display' : 'inline';
    }
    state.pos += match[0].length;
    return true;
  });

  // On lines of its own, so that a line of `=` or `-` inside it is not read as markdown.
  md.block.ruler.before(
    'fence',
    'maths_block',
    (state, start, end, silent) => {
      const line = (at: number): string =>
        state.src
          .slice((state.bMarks[at] ?? 0) + (state.tShift[at] ?? 0), state.eMarks[at])
          .trimEnd();
      const opening = line(start);
      const closing = Object.hasOwn(FENCES, opening) ? FENCES[opening] : undefined;
      if (!closing) return false;
      let last = start + 1;
      while (last < Math.min(end, start + 60) && line(last) && line(last) !== closing) last++;
      if (last >= end || line(last) !== closing) return false;
      if (silent) return true;
      const token = state.push('maths', '', 0);
      Object.assign(token, { block: true, markup: 'display', map: [start, last + 1] });
      token.content = state.getLines(start + 1, last, state.blkIndent, false);
      state.line = last + 1;
      return true;
    },
    { alt: ['paragraph'] },
  );
}
