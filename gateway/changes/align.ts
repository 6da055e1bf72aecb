import { diffArrays } from 'jsdiff';

/** Even after the deadline a comparison gets this long, which is enough for a small file. */
const MIN_MS = 10;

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
 * Merges both sides into one list, prefixing each item as a diff does: a space, `-` or `+`. Past
 * the deadline, everything from the first change to the last is marked as replaced.
 */
export function align(before: string[], after: string[], deadline: number): string[] {
  const [head, tail] = sharedEnds(before, after);
  const older = before.slice(head, before.length - tail);
  const newer = after.slice(head, after.length - tail);
  const aligned = before.slice(0, head).map((item) => ` ${item}`);
  let inOlder = 0;
  let inNewer = 0;
  const replaceUpTo = (kept?: string): void => {
    while (inOlder < older.length && older[inOlder] !== kept) aligned.push(`-${older[inOlder++]}`);
    while (inNewer < newer.length && newer[inNewer] !== kept) aligned.push(`+${newer[inNewer++]}`);
  };
  for (const kept of commonItems(older, newer, deadline)) {
    replaceUpTo(kept);
    aligned.push(` ${kept}`);
    inOlder++;
    inNewer++;
  }
  replaceUpTo();
  return aligned.concat(before.slice(before.length - tail).map((item) => ` ${item}`));
}

/**
 * Finds the longest common subsequence. The search is quadratic in the number of changes, so the
 * items that only one side has, which are most of the changes, are removed first.
 */
function commonItems(before: string[], after: string[], deadline: number): string[] {
  const inBefore = new Set(before);
  const inAfter = new Set(after);
  const changes = diffArrays(
    before.filter((item) => inAfter.has(item)),
    after.filter((item) => inBefore.has(item)),
    { timeout: Math.max(deadline - Date.now(), MIN_MS) },
  );
  return (changes ?? []).flatMap(({ added, removed, value }) => (added || removed ? [] : value));
}
