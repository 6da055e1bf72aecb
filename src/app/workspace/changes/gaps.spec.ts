import { stretchesOf, withGaps, type Gap } from './gaps';

const hunk = (old_start: number, new_start: number, ...lines: string[]) => ({
  path: 'a',
  old_start,
  new_start,
  lines,
});

describe('the gaps between hunks', () => {
  it('close tap by tap, until each line of both sides is shown once', () => {
    const hunks = [
      hunk(70, 70, ' a', '+b', '+c'),
      hunk(200, 202, '-d'),
      hunk(205, 206, '-e', '+f'),
    ];
    for (let taps = 0; ; taps++) {
      const pieces = withGaps(hunks, 300);
      const gap = pieces.find((piece): piece is Gap => 'count' in piece);
      if (!gap) break;
      expect(taps).toBeLessThan(20);
      for (const { old_start, new_start, count } of stretchesOf(gap, gap !== pieces.at(-1)))
        hunks.push(hunk(old_start, new_start, ...Array(count).fill(' ')));
    }
    for (const [start, other, total] of [
      ['old_start', '+', 299],
      ['new_start', '-', 300],
    ] as const) {
      const numbers = hunks.flatMap((each) =>
        each.lines.filter((line) => line[0] !== other).map((_, at) => each[start] + at),
      );
      expect(numbers.sort((a, b) => a - b)).toEqual(
        Array.from({ length: total }, (_, at) => at + 1),
      );
    }
  });

  it('reveal the lines next to the hunk first', () => {
    expect(stretchesOf({ old_start: 1, new_start: 1, count: 69 }, true)).toEqual([
      { old_start: 50, new_start: 50, count: 20 },
    ]);
    expect(stretchesOf({ old_start: 5, new_start: 7, count: Infinity }, false)).toEqual([
      { old_start: 5, new_start: 7, count: 20 },
    ]);
  });
});
