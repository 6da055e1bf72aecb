import { expect } from '@playwright/test';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scriptedServer } from '../scenarios/scripted-server.ts';
import { JavaHost, type Counters } from '../support/java-host.ts';
import type { Figure } from './measure.ts';

const HOUR_MS = 3_600_000;
const HEARTBEAT_MS = 15_000;
const DELTA_MS = 250;

/** What the Java host asks of the CPU during an hour in the pocket, on a virtual clock. */
export async function cool(): Promise<Figure[]> {
  const silent = await pocketedHour(HEARTBEAT_MS, () => ':\n\n');
  const streaming = await pocketedHour(
    DELTA_MS,
    (id) => `id: ${id}\nevent: delta\ndata: {"text":"a few words "}\n\n`,
  );
  const alarms = ({ alarmsSet, alarmsFired }: Counters): string =>
    `${alarmsSet} alarms set, of which ${alarmsFired} went off`;
  return [
    {
      name: 'Wake-lock seconds in a silent hour',
      value: silent.wakeLockMs / 1000,
      goal: 60,
      detail: '',
    },
    {
      name: 'Alarms in a silent hour',
      value: silent.alarmsSet,
      goal: 6,
      detail: `${alarms(silent)}; the next was at most ${silent.longestWatchMs / 1000} s away`,
    },
    {
      name: 'Share of a streaming hour under a wake lock',
      value: streaming.wakeLockMs / HOUR_MS,
      goal: 0.1,
      detail: `${streaming.wakeLockMs / 1000} s; ${alarms(streaming)}`,
    },
  ];
}

/** Runs one task from Send to its notification, with a chunk of its stream at every step. */
async function pocketedHour(
  stepMs: number,
  chunkAt: (step: number) => string,
): Promise<Counters & { longestWatchMs: number }> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-cool-'));
  await using server = await scriptedServer();
  await using stack = new AsyncDisposableStack();
  const host = stack.adopt(new JavaHost(folder.path), (each) => each.kill());
  host.start();
  await host.tell('stopClock');
  await host.tell('foreground', true);
  await host.call('configure', { serverId: 's', baseUrl: server.url });
  const ids = { serverId: 's', requestId: 'r', conversationId: 'c' };
  const request = { ...ids, protocol: 'task', text: 'Work' };
  await host.call('submit', { request, userInitiated: true });
  await expect.poll(() => server.arrivals).toHaveLength(1);
  const stream = server.arrivals[0].response!;
  stream.writeHead(200, { 'content-type': 'text/event-stream', 'x-task-id': 't' });

  let sent = 0;
  const say = async (chunk: string): Promise<void> => {
    stream.write(chunk);
    sent += chunk.length;
    while ((await host.tell('sync')).bytesTaken < sent);
  };
  await say('event: typing\ndata: {}\n\n');
  await host.tell('foreground', false);
  let longestWatchMs = 0;
  for (let step = 1; step * stepMs <= HOUR_MS; step++) {
    await say(chunkAt(step));
    const { alarmInMs = Infinity } = await host.tell('skip', stepMs);
    longestWatchMs = Math.max(longestWatchMs, alarmInMs + stepMs);
  }
  stream.end('event: end\ndata: {"text":"Done"}\n\n');
  await expect.poll(() => host.service).toBeUndefined();
  expect(host.notices).toMatchObject([{ outcome: 'FINISHED' }]);
  expect([server.arrivals.length, host.bugs]).toEqual([1, []]);
  return { ...(await host.tell('sync')), longestWatchMs };
}
