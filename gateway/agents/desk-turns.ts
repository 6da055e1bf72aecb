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
}

interface ReplayedSide extends Side {
  /** The place of the first known turn that has one of its ids. */
  readonly owner: number | undefined;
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
  const owners = new Map(known.flatMap(({ messageIds }, at) => messageIds.map((id) => [id, at])));
  const theirs = replayed.map((turn) => ({
    ...sideOf(turn),
    owner: turn.messageIds.map((id) => owners.get(id)).find((at) => at !== undefined),
  }));
  const partners = align(theirs, known.map(sideOf));
  const found = [];
  let nextKnown = known.length;
  for (const [at, turn] of [...replayed.entries()].reverse()) {
    const partner = partners.get(at);
    if (partner !== undefined) nextKnown = partner;
    else if (theirs[at]?.owner === undefined)
      found.push({ turn, afterTaskId: known[nextKnown - 1]?.taskId });
  }
  return found.reverse();
}

function sideOf({ text, reply = '' }: KnownTurn | ReplayedTurn): Side {
  const plain = (all: string): string => all.slice(0, COMPARED_CHARS).replace(/\s+/g, ' ').trim();
  return { text: plain(text), reply: plain(reply) };
}

/** Pairs turns in order, for the greatest worth. Returns each replayed turn's known partner. */
function align(replayed: readonly ReplayedSide[], known: readonly Side[]): Map<number, number> {
  const width = known.length + 1;
  const table = new Float64Array((replayed.length + 1) * width);
  /** The greatest worth of the replayed turns from `row` on, with the known ones from `column` on. */
  const best = (row: number, column: number): number => table[row * width + column] ?? 0;
  const paired = (row: number, column: number): number => {
    const [theirs, ours] = [replayed[row], known[column]];
    if (!theirs || !ours) return 0;
    const worth = worthOf(theirs, ours, column);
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

function worthOf(theirs: ReplayedSide, ours: Side, place: number): number {
  const { owner } = theirs;
  if (owner === undefined) return worthByText(theirs, ours);
  if (place < owner) return 0;
  // What follows a message that steered a turn has the ids of that turn, which is an earlier one.
  const byText = worthByText(theirs, ours);
  return place === owner || byText > 0 ? WORTH.sharedId + (byText || WORTH.pair) : 0;
}

function worthByText(theirs: Side, ours: Side): number {
  const sameReply = theirs.reply === ours.reply;
  const worth = WORTH.pair + (sameReply ? WORTH.sameReply : 0);
  const { text } = theirs;
  if (text === ours.text) return worth + WORTH.sameText;
  // An agent expands a slash command, and describes a message that has only files.
  if (sameReply && ours.reply !== '' && (ours.text === '' || ours.text.startsWith('/')))
    return worth;
  // It also adds notes about files and about its own state.
  const wrapped =
    ours.text.length >= DISTINCT_CHARS
      ? text.includes(ours.text)
      : ours.text !== '' &&
        text.startsWith(ours.text) &&
        /^ ?[[<@]/.test(text.slice(ours.text.length));
  return wrapped ? worth : 0;
}
