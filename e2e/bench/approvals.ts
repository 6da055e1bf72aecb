import { expect } from '@playwright/test';
import { serveCodingAgent } from './coding-agent.ts';
import type { Figure } from './measure.ts';
import { scratchFolder } from './seeded-store.ts';
import { PROBED, serve, type Served } from './served.ts';

/** A task that asks before each call, with a device on each protocol. They answer by turns. */
async function approve(gateway: Served, count: number): Promise<{ ms: number; cpuMs: number }> {
  const { client } = gateway;
  const conversationId = crypto.randomUUID();
  const sessionId = (await client.json('api/v1/sessions', { conversationId })).data.id;
  const socket = await client.socket();
  await socket.until('connected');
  const [before, began] = [await gateway.readLoop(), performance.now()];
  const stream = await client.open({
    request_id: conversationId,
    conversation_id: conversationId,
    text: `Ask ${count} times`,
    view: 'compact',
  });
  for (let at = 0; at < count; at++) {
    const { ask_id } = (await stream.until('ask')).data;
    if (at % 2) {
      await client.json(`tasks/${stream.taskId}/answers`, { ask_id, option_id: 'allow' });
    } else {
      // An app on the session protocol confirms each answer by asking for a snapshot.
      socket.send({ type: 'tool_approval', sessionId, requestId: ask_id, approved: true });
      socket.send({ type: 'subscribe', sessionId });
      await socket.until('session_snapshot');
    }
  }
  expect((await stream.until()).type).toBe('end');
  const ms = performance.now() - began;
  socket.raw.close();
  return { ms, cpuMs: (await gateway.readLoop()).cpuMs - before.cpuMs };
}

export async function approvals(): Promise<Figure[]> {
  using data = scratchFolder();
  await using agent = await serveCodingAgent();
  await using gateway = await serve(data.path, agent.flags, PROBED);
  // A cold process would slow the baseline, and so flatter the ratio.
  await approve(gateway, 200);
  const [few, many] = [await approve(gateway, 100), await approve(gateway, 1000)];
  return [
    {
      name: '1,000 approvals in a task, against 100',
      value: many.ms / few.ms,
      goal: 12,
      detail: `${many.ms | 0} ms against ${few.ms | 0}; the gateway’s CPU, ${many.cpuMs | 0} against ${few.cpuMs | 0}`,
    },
  ];
}
