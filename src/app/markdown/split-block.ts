import type { Token } from 'markdown-it';
import { endsInInnerFence } from './nested-fences';

const SEGMENT_LINES = 12;
const SEGMENT_CHARS = 3000;
/** A table's first piece sets the width of its columns, so it is long enough to hold most tables. */
const WHOLE_TABLE = { lines: 40, chars: 10_000 };

/** Where an unfinished block can be split, so that its start need not be parsed again. */
export interface Split {
  /** The offset of the split in the source. */
  readonly at: number;
  /** The text that makes the rest parse as the same kind of block: an opening fence or a table's head. */
  readonly prefix: string;
}

/** Returns the offset at which each line starts. */
export function lineStarts(source: string): number[] {
  const starts = [0];
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1))
    starts.push(at + 1);
  return starts;
}

/** Finds where to split a source that is a single block. A short block needs no split. */
export function findSplit(
  source: string,
  block: readonly Token[],
  continued: boolean,
): Split | undefined {
  const starts = lineStarts(source);
  const [first = 0, end = 0] = block[0]?.map ?? [];
  const type = block[0]?.type;
  const most =
    type === 'table_open' && !continued
      ? WHOLE_TABLE
      : { lines: SEGMENT_LINES, chars: SEGMENT_CHARS };
  if (starts.length <= most.lines + 2 && source.length <= most.chars) return undefined;
  const head = type === 'fence' ? 1 : type === 'table_open' ? 2 : 0;
  const prefix = source.slice(starts[first], starts[first + head]);

  // A list splits before its newest item. Other blocks keep their last whole line, which may be the
  // one that closes them.
  const items = block.filter(({ type, level }) => type === 'list_item_open' && level === 1);
  const line =
    items.length > 1 ? (items.at(-1)?.map?.[0] ?? 0) : Math.min(end - 1, starts.length - 2);
  const inLines = head > 0 && !endsInInnerFence(source.slice(0, starts[line]));
  const divisible = inLines || items.length > 1 || source.length > SEGMENT_CHARS;
  if (divisible && line > first + head && line < starts.length - 1)
    return { at: starts[line] ?? 0, prefix };
  if (source.length - prefix.length <= SEGMENT_CHARS) return undefined;

  // What is left is one very long line. It splits at a space, or else between two characters.
  const space = source.lastIndexOf(' ', source.length - 2) + 1;
  if (space > source.length / 2) return { at: space, prefix };
  const lastIsPair = (source.codePointAt(source.length - 2) ?? 0) > 0xffff;
  return { at: source.length - (lastIsPair ? 2 : 1), prefix };
}
