import * as acp from '@agentclientprotocol/sdk';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { listen } from '../support/loopback.ts';
import { codingWork, type ToolCall } from './coding-work.ts';

const BRIDGE = join(import.meta.dirname, '../support/stdio-bridge.ts');

/**
 * Calls overlap, so that the task takes seconds and not hours. Each still lasts longer than the
 * gateway's throttle, which would otherwise merge updates that a real agent's pace keeps apart.
 */
const CALL_EVERY_MS = 10;
const CALL_MS = 600;
const COMMAND_UPDATES = 8;
const COMMAND_UPDATE_MS = 250;

export const LAST_WORDS = 'All the calls are made.';

type Update = (update: acp.SessionUpdate) => Promise<void>;

/**
 * An ACP agent that does what a message says: `Make N calls`, `Make N calls and wait` for a Stop,
 * or `Ask N times`. It emits `made` after its last call, and `stopped` when it hears a Stop.
 */
export async function serveCodingAgent() {
  const events = new EventEmitter<{ made: []; stopped: [] }>();
  codingWork();
  const listening = await listen(createServer((socket) => converse(socket, events)));
  const flags = ['--acp', `"${process.execPath}" "${BRIDGE}" ${listening.port}`];
  return { ...listening, events, flags };
}

function converse(socket: Socket, events: EventEmitter<{ made: []; stopped: [] }>): void {
  const { readable, writable } = Duplex.toWeb(socket.setNoDelay());
  acp
    .agent()
    .onRequest('initialize', () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
    .onRequest('session/new', () => ({ sessionId: randomUUID() }))
    .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
      const text = prompt.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
      const [, verb, count, waits] = /(Make|Ask) (\d+) \w+( and wait)?$/.exec(text)!;
      const update: Update = (update) =>
        client.notify('session/update', { sessionId, update }).catch(() => undefined);
      const calls = codingWork().slice(0, Number(count));
      if (verb === 'Make') await makeCalls(calls, update);
      else await askForEach(calls, sessionId, client, update);
      await update({ sessionUpdate: 'agent_message_chunk', content: textOf(LAST_WORDS) });
      events.emit('made');
      if (waits) await once(events, 'stopped');
      return { stopReason: waits ? 'cancelled' : 'end_turn' };
    })
    .onNotification('session/cancel', () => void events.emit('stopped'))
    .connect(acp.ndJsonStream(writable, readable as ReadableStream<Uint8Array>));
}

const textOf = (text: string) => ({ type: 'text', text }) as const;

const startOf = ({ id, kind, title, input }: ToolCall) =>
  ({ toolCallId: id, kind, title, rawInput: input, status: 'pending' }) as const;

const endOf = ({ id, output, diff, failed }: ToolCall): acp.SessionUpdate => ({
  sessionUpdate: 'tool_call_update',
  toolCallId: id,
  status: failed ? 'failed' : 'completed',
  content: [diff ? { type: 'diff', ...diff } : { type: 'content', content: textOf(output) }],
});

async function makeCalls(calls: readonly ToolCall[], update: Update): Promise<void> {
  const running = [];
  for (const call of calls) {
    for (const [sessionUpdate, text = ''] of [
      ['agent_thought_chunk', call.thought],
      ['agent_message_chunk', call.remark],
    ] as const) {
      for (const piece of text.match(/[^]{1,20}/gu) ?? []) {
        await update({ sessionUpdate, content: textOf(piece) });
      }
    }
    await update({ sessionUpdate: 'tool_call', ...startOf(call) });
    running.push(finishCall(call, update));
    await setTimeout(CALL_EVERY_MS);
  }
  await Promise.all(running);
}

/** A command's output grows while it runs, and each update replaces the one before. */
async function finishCall(call: ToolCall, update: Update): Promise<void> {
  const progress = { sessionUpdate: 'tool_call_update', toolCallId: call.id } as const;
  await update({ ...progress, status: 'in_progress' });
  if (call.kind !== 'execute') await setTimeout(CALL_MS);
  for (let step = 1; call.kind === 'execute' && step <= COMMAND_UPDATES; step++) {
    const soFar = call.output.slice(0, (call.output.length * step) / COMMAND_UPDATES);
    await update({ ...progress, content: [{ type: 'content', content: textOf(soFar) }] });
    await setTimeout(COMMAND_UPDATE_MS);
  }
  await update(endOf(call));
}

async function askForEach(
  calls: readonly ToolCall[],
  sessionId: string,
  client: acp.AgentContext,
  update: Update,
): Promise<void> {
  const options: acp.PermissionOption[] = [
    { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
    { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
  ];
  for (const call of calls) {
    const toolCall = startOf(call);
    await update({ sessionUpdate: 'tool_call', ...toolCall });
    await client.request('session/request_permission', { sessionId, toolCall, options });
    await update(endOf(call));
  }
}
