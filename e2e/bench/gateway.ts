import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../../gateway/testing/client.ts';
import { median, type Figure } from './measure.ts';

const STREAMS = 200;
const EVENTS = 400;
/** A file of 25 MB and a message of 1 MB. */
const LARGEST_INPUT_MB = 26;

async function serve(data: string, events: number) {
  const server = fork(join(import.meta.dirname, 'gateway-server.ts'), [data, `${events}`], {});
  const [{ url, tokens }] = await once(server, 'message');
  return {
    client: (user: number) => new Client(url, tokens[user % tokens.length]),
    /** Its CPU microseconds and peak kilobytes so far. The first call starts its streams. */
    async usage() {
      server.send('usage');
      const [{ userCPUTime, systemCPUTime, maxRSS }] = await once(server, 'message');
      return [userCPUTime + systemCPUTime, maxRSS];
    },
    [Symbol.asyncDispose]: async () => void (server.kill() && (await once(server, 'exit'))),
  };
}

async function run(data: string): Promise<{ micros: number; dropped: number }> {
  await using server = await serve(data, EVENTS);
  const cpu = async () => (await server.usage())[0];
  const responses = await Promise.all(
    Array.from({ length: STREAMS }, (_, at) =>
      server.client(at).fetch('message', {
        request_id: `${at}`,
        text: 'Go',
      }),
    ),
  );
  const before = await cpu();
  const bodies = await Promise.all(responses.map((response) => response.text()));
  const micros = ((await cpu()) - before) / STREAMS / EVENTS;
  return { micros, dropped: STREAMS * EVENTS - bodies.join().match(/^event: delta$/gm)!.length };
}

/** The gateway, with every event on disk before it is sent, against a bare server in memory. */
export async function gateway(): Promise<Figure[]> {
  const passes = [];
  for (let pass = 0; pass < 3; pass++) {
    using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-bench-'));
    passes.push([await run('bare'), await run(folder.path)]);
  }
  const [bare, ours] = [0, 1].map((at) => median(passes.map((pass) => pass[at].micros)));
  return [
    {
      name: 'Gateway CPU per event, against a bare server',
      value: ours / bare,
      goal: 1.5,
      detail: `${ours | 0} µs against ${bare | 0}`,
    },
    {
      name: 'Gateway events dropped',
      value: passes.reduce((sum, [, { dropped }]) => sum + Math.abs(dropped), 0),
      goal: 0,
      detail: `of ${3 * STREAMS * EVENTS}`,
    },
  ];
}

/** What a message, its file and its reply cost at this many tenths of their limits. */
async function cost(tenths: number) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-bench-'));
  await using server = await serve(folder.path, 0);
  const before = await server.usage();
  await server.client(0).upload('f', 'f', 'image/png', Buffer.alloc(tenths * 2_500_000));
  await server
    .client(0)
    .run({ request_id: 'r', text: 'x'.repeat(tenths * 100_000), attachments: ['f'] });
  const [ms, mb] = (await server.usage()).map((used, at) => (used - before[at]) / 1000);
  return { ms, mb };
}

/** The largest input, against a tenth of it. */
export async function scaling(): Promise<Figure[]> {
  const [usual, tenfold] = [await cost(1), await cost(10)];
  return [
    {
      name: 'Gateway CPU at ten times the size',
      value: tenfold.ms / usual.ms,
      goal: 12,
      detail: `${usual.ms | 0} to ${tenfold.ms | 0} ms`,
    },
    {
      name: 'Growth of the gateway’s peak memory, against the input',
      value: tenfold.mb / LARGEST_INPUT_MB,
      goal: 1,
      detail: `of ${LARGEST_INPUT_MB} MB`,
    },
    {
      name: 'Gateway peak memory at ten times the size',
      value: tenfold.mb / usual.mb,
      goal: 10,
      detail: `${usual.mb.toFixed(1)} to ${tenfold.mb.toFixed(1)} MB`,
    },
  ];
}
