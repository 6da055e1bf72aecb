import type { MarkdownIt } from 'markdown-it';
import { standardRule } from './standard-rule';

/** Ten lists or twenty quotes inside each other leave a phone no room for their text. */
const DEEPEST_LEVEL = 20;

/** Shows what is nested too deeply as it was written. markdown-it would drop it, at level 100. */
export function parseDeepNesting(md: MarkdownIt): void {
  const paragraph = standardRule('paragraph');
  md.block.ruler.before(
    'blockquote',
    'too_deep',
    (state, start, end, silent) =>
      state.level >= DEEPEST_LEVEL && paragraph(state, start, end, silent),
  );
}
