import type { KnownTurn } from './agent-conversation.ts';

/** A message with its reply, as an agent replays it. */
export interface ReplayedTurn {
  readonly text: string;
  readonly reply: string;
  readonly messageIds: readonly string[];
}

/** Texts are compared by this many of their first characters. */
const COMPARED_CHARS = 2000;
/** A message this long is recognised even in the middle of what an agent has wrapped around it. */
const DISTINCT_CHARS = 20;

/** What a pair is worth. Any shared id outweighs all texts, and any pair outweighs all likeness. */
const WORTH = { sharedId: 1e10, pair: 1e5, sameText: 2, sameReply: 1 };

interface Side {
  readonly text: string;
  readonly reply: string;
  readonly messageIds: readonly string[];
  /** The other list has one of its ids, so its text no longer counts. */
  readonly identified: boolean;
}

/**
 * Picks out the replayed turns that the gateway does not have, each with the known turn that it comes
 * after. The two lists are aligned in order: by message id where there is one, or else by text.
 * Known turns may be missing from the replay, as they are after a compaction or a local command.
 */
export function deskTurnsOf<T extends ReplayedTurn>(
  replayed: readonly T[],
  known: readonly KnownTurn[],
): { turn: T; afterTaskId: string | undefined }[] {
  const theirs = sidesOf(replayed, known);
  const partners = align(theirs, sidesOf(known, replayed));
  const found = [];
  let nextKnown = known.length;
  for (const [at, turn] of [...replayed.entries()].reverse()) {
    const partner = partners.get(at);
    if (partner !== undefined) nextKnown = partner;
    else if (!theirs[at]?.identified)
      found.push({ turn, afterTaskId: known[nextKnown - 1]?.taskId });
  }
  return found.reverse();
}

function sidesOf(
  turns: readonly (KnownTurn | ReplayedTurn)[],
  others: readonly (KnownTurn | ReplayedTurn)[],
): Side[] {
  const otherIds = new Set(others.flatMap(({ messageIds }) => messageIds));
  const plain = (text: string): string => text.slice(0, COMPARED_CHARS).replace(/\s+/g, ' ').trim();
  return turns.map(({ text, reply = '', messageIds }) => ({
    text: plain(text),
    reply: plain(reply),
    messageIds,
    identified: messageIds.some((id) => otherIds.has(id)),
  }));
}

/** Pairs turns in order, for the greatest worth. Returns each replayed turn's known partner. */
function align(replayed: readonly Side[], known: readonly Side[]): Map<number, number> {
  const owners = new Map(replayed.flatMap((turn) => turn.messageIds.map((id) => [id, turn])));
  const holders = known.map(({ messageIds }) => new Set(messageIds.map((id) => owners.get(id))));
  const width = known.length + 1;
  const table = new Float64Array((replayed.length + 1) * width);
  /** The greatest worth of the replayed turns from `row` on, with the known ones from `column` on. */
  const best = (row: number, column: number): number => table[row * width + column] ?? 0;
  const paired = (row: number, column: number): number => {
    const [theirs, ours] = [replayed[row], known[column]];
    if (!theirs || !ours) return 0;
    const worth = holders[column]?.has(theirs) ? WORTH.sharedId : worthByText(theirs, ours);
    return worth && worth + best(row + 1, column + 1);
  };
  for (let row = replayed.length - 1; row >= 0; row--) {
    for (let column = known.length - 1; column >= 0; column--) {
      const skipped = Math.max(best(row + 1, column), best(row, column + 1));
      table[row * width + column] = Math.max(skipped, paired(row, column));
    }
  }

  const partners = new Map<number, number>();
  for (let row = 0, column = 0; best(row, column) > 0;) {
    // Of equal choices, the earliest replayed turn is ours, since the desk's usually come last.
    if (paired(row, column) === best(row, column)) partners.set(row++, column++);
    else if (best(row, column + 1) === best(row, column)) column++;
    else row++;
  }
  return partners;
}

function worthByText(theirs: Side, ours: Side): number {
  if (theirs.identified || ours.identified) return 0;
  const sameReply = ours.reply !== '' && theirs.reply === ours.reply;
  const worth = WORTH.pair + (sameReply ? WORTH.sameReply : 0);
  const { text } = theirs;
  if (text === ours.text) return worth + WORTH.sameText;
  // An agent expands a slash command, and describes a message that has only files.
  if (sameReply && (ours.text === '' || ours.text.startsWith('/'))) return worth;
  // It also adds notes about files and about its own state.
  const wrapped =
    ours.text.length >= DISTINCT_CHARS
      ? text.includes(ours.text)
      : ours.text !== '' &&
        text.startsWith(ours.text) &&
        /^ ?[[<@]/.test(text.slice(ours.text.length));
  return wrapped ? worth : 0;
}
