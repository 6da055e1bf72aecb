import * as acp from '@agentclientprotocol/sdk';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { listen, type Listening } from './loopback.ts';
import type { ReceivedFile, RunWire, TestAgent } from './test-agent.ts';

const BRIDGE = fileURLToPath(new URL('stdio-bridge.ts', import.meta.url));

const ALLOW_OR_DENY: acp.PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
];

/** Serves a test agent over ACP. `command` is for `--acp`: it joins its stdio to this server. */
export async function serveAcp(agent: TestAgent): Promise<Listening & { command: string }> {
  const listening = await listen(createServer((socket) => converse(agent, socket)));
  return { ...listening, command: `"${process.execPath}" "${BRIDGE}" ${listening.port}` };
}

function converse(agent: TestAgent, socket: Socket): void {
  const cancels = new Map<string, () => void>();
  socket.setNoDelay().on('close', () => cancels.forEach((cancel) => cancel()));
  const { readable, writable } = Duplex.toWeb(socket);
  acp
    .agent()
    .onRequest('initialize', () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: { loadSession: true, promptCapabilities: { image: true } },
    }))
    .onRequest('session/new', () => ({ sessionId: randomUUID() }))
    .onRequest('session/load', () => ({}))
    .onRequest('session/prompt', ({ params: { sessionId, prompt }, client }) => {
      const turn = Promise.withResolvers<acp.PromptResponse>();
      const text = prompt.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
      const run = agent.begin(text, wireOf(client, sessionId, turn), prompt.flatMap(filesOf));
      cancels.set(sessionId, () => {
        run.cancel();
        turn.resolve({ stopReason: 'cancelled' });
      });
      return turn.promise;
    })
    .onNotification('session/cancel', ({ params }) => cancels.get(params.sessionId)?.())
    .connect(acp.ndJsonStream(writable, readable as ReadableStream<Uint8Array>));
}

function wireOf(
  client: acp.AgentContext,
  sessionId: string,
  turn: PromiseWithResolvers<acp.PromptResponse>,
): RunWire {
  // A gateway that was killed hears nothing more, and that is no fault of the agent's.
  const update = (update: acp.SessionUpdate) =>
    void client.notify('session/update', { sessionId, update }).catch(() => undefined);
  const tools = new Set<string>();
  return {
    say: (text) =>
      update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    think: (text) =>
      update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } }),
    tool({ id, title, status, output }) {
      update({
        sessionUpdate: tools.has(id) ? 'tool_call_update' : 'tool_call',
        toolCallId: id,
        title,
        status,
        content: output ? [{ type: 'content', content: { type: 'text', text: output } }] : [],
      });
      tools.add(id);
    },
    async ask(title, { options = ALLOW_OR_DENY, ...call } = {}) {
      const answer = await client
        .request('session/request_permission', {
          sessionId,
          toolCall: { toolCallId: randomUUID(), title, ...call },
          options,
        })
        .catch(() => undefined);
      if (answer?.outcome.outcome !== 'selected') return 'withdrawn';
      return answer.outcome.optionId;
    },
    finish: (stopReason = 'end_turn') => turn.resolve({ stopReason }),
    fail: (message) => turn.reject(new acp.RequestError(-32603, message)),
  };
}

function filesOf(block: acp.ContentBlock): ReceivedFile[] {
  if (block.type === 'image') {
    return [{ type: block.mimeType, bytes: Buffer.from(block.data, 'base64') }];
  }
  if (block.type === 'resource_link') {
    return [{ type: block.mimeType ?? undefined, bytes: readFileSync(new URL(block.uri)) }];
  }
  return [];
}
