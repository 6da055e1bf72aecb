import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../../gateway/testing/client.ts';
import { median, type Figure } from './measure.ts';

const STREAMS = 200;
const EVENTS = 400;

async function run(data: string): Promise<{ micros: number; dropped: number }> {
  const server = fork(join(import.meta.dirname, 'gateway-server.ts'), [data, `${EVENTS}`]);
  const [{ url, tokens }] = await once(server, 'message');
  const cpu = async () => {
    server.send('cpu');
    const [{ user, system }] = await once(server, 'message');
    return user + system;
  };
  const responses = await Promise.all(
    Array.from({ length: STREAMS }, (_, at) =>
      new Client(url, tokens[at % tokens.length]).fetch('message', {
        request_id: `${at}`,
        text: 'Go',
      }),
    ),
  );
  const before = await cpu();
  const bodies = await Promise.all(responses.map((response) => response.text()));
  const micros = ((await cpu()) - before) / STREAMS / EVENTS;
  server.kill();
  await once(server, 'exit');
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
      goal: 2.5,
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
