import { diffArrays } from 'jsdiff';

/** What a comparison still gets after its deadline, which is enough for a small one. */
const LEAST_MS = 10;

/** How many items two sequences share at their start, and how many more at their end. */
export function sharedEnds(
  before: ArrayLike<string>,
  after: ArrayLike<string>,
): [head: number, tail: number] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (
    head + tail < shorter &&
    before[before.length - 1 - tail] === after[after.length - 1 - tail]
  ) {
    tail++;
  }
  return [head, tail];
}

/**
 * The items of both sides in one list, each behind a mark: a space if it stays, `-` if it goes and
 * `+` if it comes. Past the deadline, all from the first change to the last counts as replaced.
 */
export function align(before: string[], after: string[], deadline: number): string[] {
  const [head, tail] = sharedEnds(before, after);
  const gone = before.slice(head, before.length - tail);
  const come = after.slice(head, after.length - tail);
  const marked = before.slice(0, head).map((item) => ` ${item}`);
  let inGone = 0;
  let inCome = 0;
  const replaceUpTo = (kept?: string): void => {
    while (inGone < gone.length && gone[inGone] !== kept) marked.push(`-${gone[inGone++]}`);
    while (inCome < come.length && come[inCome] !== kept) marked.push(`+${come[inCome++]}`);
  };
  for (const kept of commonItems(gone, come, deadline)) {
    replaceUpTo(kept);
    marked.push(` ${kept}`);
    inGone++;
    inCome++;
  }
  replaceUpTo();
  return marked.concat(before.slice(before.length - tail).map((item) => ` ${item}`));
}

/**
 * The longest subsequence that both sides have. The search takes the square of the number of
 * changes, so the items that only one side has, which are most changes, are left out of it.
 */
function commonItems(before: string[], after: string[], deadline: number): string[] {
  const inBefore = new Set(before);
  const inAfter = new Set(after);
  const changes = diffArrays(
    before.filter((item) => inAfter.has(item)),
    after.filter((item) => inBefore.has(item)),
    { timeout: Math.max(deadline - Date.now(), LEAST_MS) },
  );
  return (changes ?? []).flatMap(({ added, removed, value }) => (added || removed ? [] : value));
}
