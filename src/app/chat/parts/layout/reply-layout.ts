import type { ReplyPart } from '../../../storage/reply-part';
import { rowsOf, type ReplyRow, type RowContext } from './reply-rows';

/** A block holds the rows of this many parts, so a row never moves to another block. */
const BLOCK_PARTS = 20;

/** A reply's last rows are always rendered, because that is where a conversation opens. */
const PINNED_ROWS = 20;

/** Neighbouring rows, which are rendered only while they are near the screen. */
export interface Block {
  readonly id: number;
  readonly rows: readonly ReplyRow[];
  /** It is rendered wherever it is: it is near the reply's end, or it holds an open ask or an opened row. */
  readonly pinned: boolean;
}

/** A reply as it is shown. */
export interface ReplyLayout extends RowContext {
  readonly parts: readonly ReplyPart[];
  readonly blocks: readonly Block[];
}

/** Lays a reply out. A block that has not changed since `before` stays the same object. */
export function layoutOf(
  parts: readonly ReplyPart[],
  context: RowContext,
  before?: ReplyLayout,
): ReplyLayout {
  const sameContext = before?.opened === context.opened && before.live === context.live;
  const blocks =
    (sameContext ? afterDelta(before, parts) : undefined) ??
    blocksOf(rowsOf(parts, context), context, before?.blocks ?? []);
  return { ...context, parts, blocks };
}

/** The blocks, if all that changed is the text at the end. This is what nearly every update does. */
function afterDelta(before: ReplyLayout, parts: readonly ReplyPart[]): Block[] | undefined {
  const part = parts.at(-1);
  const block = before.blocks.at(-1);
  const row = block?.rows.at(-1);
  if (!block || row?.kind !== 'part' || row.at !== parts.length - 1) return undefined;
  if ((part?.kind !== 'text' && part?.kind !== 'thinking') || part.kind !== row.part.kind)
    return undefined;
  if (parts.length !== before.parts.length) return undefined;
  for (let at = 0; at < row.at; at++) if (parts[at] !== before.parts[at]) return undefined;
  return before.blocks.with(-1, { ...block, rows: block.rows.with(-1, { ...row, part }) });
}

function blocksOf(
  rows: readonly ReplyRow[],
  { opened }: RowContext,
  before: readonly Block[],
): Block[] {
  const known = new Map(before.map((block) => [block.id, block]));
  let below = rows.length;
  return [...Map.groupBy(rows, ({ at }) => Math.floor(at / BLOCK_PARTS))].map(([id, rows]) => {
    below -= rows.length;
    const inUse = rows.some(
      (row) => isOpenAsk(row) || (row.kind === 'part' && opened.has(row.key)),
    );
    const block = { id, rows, pinned: below < PINNED_ROWS || inUse };
    const old = known.get(id);
    return old && isSameBlock(old, block) ? old : block;
  });
}

function isOpenAsk(row: ReplyRow): boolean {
  return row.kind === 'part' && row.part.kind === 'ask' && row.part.status === 'open';
}

function isSameBlock(a: Block, b: Block): boolean {
  return (
    a.pinned === b.pinned &&
    a.rows.length === b.rows.length &&
    a.rows.every((row, at) => isSameRow(row, b.rows[at]))
  );
}

function isSameRow(a: ReplyRow, b?: ReplyRow): boolean {
  if (a.kind !== 'part' || b?.kind !== 'part') return false;
  return a.part === b.part && a.key === b.key && a.at === b.at && a.inRun === b.inRun;
}
