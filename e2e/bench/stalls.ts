import { expect } from '@playwright/test';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { serveCodingAgent } from './coding-agent.ts';
import { CALLS, codingWork } from './coding-work.ts';
import type { LoopReading } from './loop-probe.ts';
import type { Figure } from './measure.ts';
import { storeOf } from './seeded-store.ts';
import { PROBED, serve, type Served } from './served.ts';

const TASKS = 20_000;
const QUIET_MS = 1000;
/** The probe's own timer takes some CPU, even in a gateway that does nothing. */
const QUIET_CPU_MS = 100;

/** The longest stall in each kind of work, on a store of 20,000 tasks and two long ones. */
export async function stalls(): Promise<Figure[]> {
  using data = await storeOf(TASKS);
  await using agent = await serveCodingAgent();
  const megabytes = () => (statSync(join(data.path, 'gateway.db')).size / 1e6) | 0;
  const longest = new Map<string, Omit<LoopReading, 'cpuMs'>>();

  /** Watches `work`, and whatever it leaves the gateway doing. */
  const watch = async (gateway: Served, name: string, work: () => Promise<unknown>) => {
    await work();
    const readings = [await gateway.readLoop()];
    do readings.unshift(await setTimeout(QUIET_MS).then(() => gateway.readLoop()));
    while (readings[0].cpuMs - readings[1].cpuMs > QUIET_CPU_MS);
    const most = (key: keyof LoopReading) => Math.max(...readings.map((reading) => reading[key]));
    longest.set(name, { stallMs: most('stallMs'), stallCpuMs: most('stallCpuMs') });
  };

  {
    await using gateway = await serve(data.path, agent.flags, PROBED);
    const { client } = gateway;
    const read = async (...paths: string[]) => {
      for (const path of paths) {
        const response = await client.fetch(path);
        expect(response.status, path).toBe(200);
        await response.arrayBuffer();
      }
    };
    const sessionId = (await client.json('api/v1/sessions', { conversationId: 'long' })).data.id;
    const session = `api/v1/sessions/${sessionId}`;
    const message = (id: string) => ({
      request_id: id,
      conversation_id: id,
      text: `Make ${CALLS} calls`,
    });
    let task = '';

    await watch(gateway, 'starting', async () => undefined);
    await watch(gateway, 'running', async () => {
      const socket = await client.socket();
      const streams = [
        await client.open({ ...message('long'), view: 'compact' }),
        await client.open(message('kept')),
      ];
      task = `tasks/${streams[0].taskId}`;
      const ended = Promise.all(streams.map((stream) => stream.until()));
      await setTimeout(15_000);
      socket.send({ type: 'subscribe', sessionId });
      await read(`${task}/events?view=compact`);
      expect((await ended).map(({ type }) => type)).toEqual(['end', 'end']);
      socket.raw.close();
    });
    await watch(gateway, 'replaying', () =>
      read(`${task}/events`, `${task}/events?view=compact`, `${task}/tools/${codingWork()[0].id}`),
    );
    await watch(gateway, 'paging', () => read('conversations?since=0', 'conversations/long/tasks'));
    await watch(gateway, 'searching', () => read('search?q=retry', 'search?q=nowhere+at+all'));
    await watch(gateway, 'session routes', () =>
      read(
        'api/v1/sessions',
        ...['/messages?roundLimit=50', '/todos', '/activities'].map((path) => session + path),
      ),
    );
    await watch(gateway, 'deleting', async () => {
      const response = await client.fetch('conversations/long', undefined, { method: 'DELETE' });
      expect(response.status).toBe(200);
    });
  }

  const before = megabytes();
  {
    await using gateway = await serve(data.path, ['--retention-days', '0'], PROBED);
    const statusOfNewest = async () => {
      const body = { request_id: 'kept', conversation_id: 'kept', text: `Make ${CALLS} calls` };
      const response = await gateway.client.fetch('message', body);
      await response.body?.cancel();
      return response.status;
    };
    await watch(gateway, 'expiring', () =>
      expect.poll(statusOfNewest, { timeout: 600_000 }).toBe(410),
    );
  }

  const each = [...longest].map(
    ([name, { stallMs, stallCpuMs }]) => `${name} ${stallMs | 0} (${stallCpuMs | 0} of CPU)`,
  );
  return [
    {
      name: 'Longest stall of the gateway’s event loop, ms',
      value: Math.max(...longest.values().map(({ stallMs }) => stallMs)),
      goal: 100,
      detail: `${each.join(', ')}; expiry took the store from ${before} to ${megabytes()} MB`,
    },
  ];
}
