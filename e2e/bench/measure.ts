import type { Page } from '@playwright/test';

/** One line of the report. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  /** The most that it may be. */
  readonly goal?: number;
  readonly detail: string;
}

/** The CPU milliseconds that a page's main thread, and its whole process, spend during `work`. */
export async function cpuOf(
  page: Page,
  work: () => Promise<unknown>,
): Promise<{ main: number; process: number }> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () =>
    Object.fromEntries(
      (await session.send('Performance.getMetrics')).metrics.map(({ name, value }) => [
        name,
        value * 1000,
      ]),
    );
  const before = await read();
  await work();
  const after = await read();
  await session.detach();
  return {
    main: after['ThreadTime'] - before['ThreadTime'],
    process: after['ProcessTime'] - before['ProcessTime'],
  };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

const PASSES = 5;

/** The medians of two measures, which take turns so that a busy spell hurts both. */
export async function alternately(...measures: (() => Promise<number>)[]): Promise<number[]> {
  const times = measures.map((): number[] => []);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [at, measure] of measures.entries()) times[at].push(await measure());
  }
  return times.map(median);
}

export const PHONE = { viewport: { width: 412, height: 860 } };

const SHAPES = {
  mixed: [
    '',
    (n: number) =>
      `## Step ${n}\n\nThe **retry** loop in \`net/${n}.ts\` raced the server, so [the fix](https://example.com/${n}) adds a delay and says why it is needed.\n\n- Read the log\n- [x] Patch the loop\n\n\`\`\`ts\nconst delay = backOff(${n});\nawait sleep(delay);\n\`\`\`\n\n| Try | Delay |\n|---|--:|\n| ${n} | 250 ms |\n\n`,
  ],
  fence: ['```ts\n', (n: number) => `const value${n} = await fetchPage(${n}, 'next');\n`],
  list: ['', (n: number) => `- Item ${n} has **a little** markup in it\n`],
  table: [
    '| Id | Name | State |\n|---|---|---|\n',
    (n: number) => `| ${n} | Row number ${n} | **done** |\n`,
  ],
} as const;

export type Shape = keyof typeof SHAPES;

/** A reply of this many kilobytes. */
export function reply(shape: Shape, kilobytes: number): string {
  let text: string = SHAPES[shape][0];
  for (let n = 0; text.length < kilobytes * 1024; n++) text += SHAPES[shape][1](n);
  return text;
}

/** What arrives between two flushes: a fast model's thousand tokens a second, at ten flushes a second. */
export const FLUSH_CHARS = 400;
