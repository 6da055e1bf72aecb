import { titleOf } from '../../protocol/title';
import { plainTerminalText } from '../markdown/terminal-text';

const PREVIEW_CHARS = 200;
/** Fences, a table's rule, what starts a heading, a quote or an item, and the marks around words. */
const MARKS = /^\s*```.*$|^[\s|:-]+$|^\s*(?:#+|>|[-*]( \[[ x]\])?) |\*\*|`|\s\|(?=\s|$)|^\|/gm;

/** A text without the commonest marks of markdown, for a place that shows it plain. */
export function withoutMarks(text: string): string {
  return plainTerminalText(text).replace(MARKS, '');
}

/** The start of a reply, on one line. */
export function previewOf(text: string): string {
  return titleOf(withoutMarks(text.slice(0, PREVIEW_CHARS * 4)), PREVIEW_CHARS);
}
