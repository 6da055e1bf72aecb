import * as acp from '@agentclientprotocol/sdk';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { StoredSession } from './acp-session.ts';
import { listen, type Listening } from './loopback.ts';
import type { ReceivedFile, Run, TestAgent } from './test-agent.ts';

const BRIDGE = fileURLToPath(new URL('stdio-bridge.ts', import.meta.url));

/** Serves a test agent over ACP. `command` is for `--acp`: it joins its stdio to this server. */
export async function serveAcp(agent: TestAgent): Promise<Listening & { command: string }> {
  const sessions = new Map<string, StoredSession>();
  const listening = await listen(createServer((socket) => converse(agent, sessions, socket)));
  return { ...listening, command: `"${process.execPath}" "${BRIDGE}" ${listening.port}` };
}

function converse(agent: TestAgent, sessions: Map<string, StoredSession>, socket: Socket): void {
  const running = new Map<string, { run: Run; cancel(): void }>();
  socket.setNoDelay().on('close', () => running.forEach(({ cancel }) => cancel()));
  const open = (id: string, cwd: string, client: acp.AgentContext) => {
    const session = sessions.get(id) ?? new StoredSession(id, cwd, agent);
    sessions.set(id, session);
    session.open(client, socket);
    return { sessionId: id, configOptions: session.configOptions };
  };
  const { readable, writable } = Duplex.toWeb(socket);
  acp
    .agent()
    .onRequest('initialize', () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true },
        sessionCapabilities: { list: {} },
      },
      _meta: { steering: { supported: agent.steering !== undefined } },
    }))
    .onRequest('session/new', ({ params, client }) => open(randomUUID(), params.cwd, client))
    .onRequest('session/load', ({ params, client }) => open(params.sessionId, params.cwd, client))
    .onRequest('session/list', () => ({
      sessions: [...sessions.values()].flatMap(({ info }) => info ?? []),
    }))
    .onRequest('session/set_config_option', ({ params: { sessionId, configId, value } }) => {
      if (agent.refuses.includes(`${value}`)) throw new acp.RequestError(-32602, 'Not allowed');
      const session = sessions.get(sessionId)!;
      session.settings[configId] = `${value}`;
      return { configOptions: session.configOptions };
    })
    .onRequest('session/prompt', ({ params: { sessionId, prompt } }) => {
      const turn = Promise.withResolvers<acp.PromptResponse>();
      const session = sessions.get(sessionId)!;
      session.hear(textOf(prompt));
      const run = agent.begin(textOf(prompt), session.wireOf(turn), prompt.flatMap(filesOf));
      const cancel = () => {
        run.cancel();
        turn.resolve({ stopReason: 'cancelled' });
      };
      running.set(sessionId, { run, cancel });
      return turn.promise;
    })
    .onRequest(
      '_session/steering',
      (params) => params as acp.PromptRequest,
      ({ params: { sessionId, prompt } }) => {
        const run = running.get(sessionId)?.run;
        if (run?.state !== 'running') return { outcome: 'promptRequired' };
        if (agent.steering === 'injected') {
          sessions.get(sessionId)!.hear(textOf(prompt));
          run.steered.push(textOf(prompt));
        }
        return { outcome: agent.steering };
      },
    )
    .onNotification('session/cancel', ({ params }) => running.get(params.sessionId)?.cancel())
    .connect(acp.ndJsonStream(writable, readable as ReadableStream<Uint8Array>));
}

function textOf(prompt: acp.ContentBlock[]): string {
  return prompt.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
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
