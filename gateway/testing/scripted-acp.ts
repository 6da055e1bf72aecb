import * as acp from '@agentclientprotocol/sdk';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import type { TestContext } from 'node:test';
import { listen } from '../../e2e/support/loopback.ts';
import { AcpAgent } from '../agents/acp/acp-agent.ts';
import type { AcpWaits } from '../agents/acp/waits.ts';
import { AgentRegistry } from '../agents/agent-registry.ts';
import { start, temporaryFolder } from './start.ts';

const BRIDGE = join(import.meta.dirname, '../../e2e/support/stdio-bridge.ts');

/** One session, as a script sees it. */
export interface ScriptedSession {
  readonly id: string;
  /** The agent's end of its process's standard input and output. */
  readonly socket: Socket;
  update(update: acp.SessionUpdate): Promise<void>;
  say(text: string): Promise<void>;
  ask(call: Partial<acp.ToolCallUpdate>, options?: acp.PermissionOption[]): Promise<unknown>;
}

/** What a test's agent does. Without a script, it answers with its session's id. */
export interface Script {
  /** The name that it gives in the handshake, which chooses its dialect. */
  name?: string;
  capabilities?: acp.AgentCapabilities;
  create?(session: ScriptedSession): unknown;
  load?(session: ScriptedSession): unknown;
  prompt?(
    session: ScriptedSession,
    text: string,
    blocks: acp.ContentBlock[],
  ): Promise<acp.StopReason | undefined> | Promise<void>;
  cancel?(sessionId: string): unknown;
}

/** A gateway whose ACP agent is a real process, which hands all that it hears to the script. */
export function startWithAcp(t: TestContext, script: Script, waits?: Partial<AcpWaits>) {
  const folder = temporaryFolder(t);
  const sessions = ['desk'];
  return startWithBridge(t, folder, (socket) => converse(socket, script, sessions, folder), waits);
}

/** A gateway whose ACP agent is a real process, which joins its input and output to a socket. */
export async function startWithBridge(
  t: TestContext,
  folder: string,
  onSocket: (socket: Socket) => void,
  waits?: Partial<AcpWaits>,
) {
  const sockets: Socket[] = [];
  const server = await listen(
    createServer((socket) => {
      sockets.push(socket);
      onSocket(socket);
    }),
  );
  t.after(() => server.close());
  const agent = new AcpAgent(`"${process.execPath}" "${BRIDGE}" ${server.port}`, folder, waits);
  const registry = new AgentRegistry([{ id: 'acp', name: 'Scripted', agent, folder, roots: [] }]);
  const gateway = await start(t, { registry });
  const open = (text: string, more = {}, client = gateway.client) =>
    client.open({ request_id: crypto.randomUUID(), text, conversation_id: 'c', ...more });
  return { ...gateway, folder, sockets, open };
}

function converse(socket: Socket, script: Script, sessions: string[], cwd: string): void {
  const sessionOf = (client: acp.AgentContext, sessionId: string): ScriptedSession => {
    const update = (update: acp.SessionUpdate) =>
      client.notify('session/update', { sessionId, update }).catch(() => undefined);
    return {
      id: sessionId,
      socket,
      update,
      say: (text) =>
        update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
      ask: (call, options = [{ optionId: 'y', name: 'Yes', kind: 'allow_once' }]) =>
        client.request('session/request_permission', {
          sessionId,
          toolCall: { toolCallId: 't', ...call },
          options,
        }),
    };
  };
  const { readable, writable } = Duplex.toWeb(socket.setNoDelay());
  acp
    .agent()
    .onRequest('initialize', () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: script.name ?? 'scripted', version: '1' },
      agentCapabilities: script.capabilities ?? {
        loadSession: true,
        sessionCapabilities: { list: {} },
      },
    }))
    .onRequest('session/list', () => ({
      sessions: sessions.map((sessionId) => ({ sessionId, cwd })),
    }))
    .onRequest('session/new', async ({ client }) => {
      const sessionId = `s${sessions.length}`;
      await script.create?.(sessionOf(client, sessionId));
      sessions.push(sessionId);
      return { sessionId };
    })
    .onRequest('session/load', async ({ client, params }) => {
      await script.load?.(sessionOf(client, params.sessionId));
      return {};
    })
    .onRequest('session/prompt', async ({ client, params: { sessionId, prompt } }) => {
      const session = sessionOf(client, sessionId);
      const text = prompt[0]?.type === 'text' ? prompt[0].text : '';
      const reason = await (script.prompt?.(session, text, prompt) ?? session.say(sessionId));
      return { stopReason: reason ?? 'end_turn' };
    })
    .onNotification('session/cancel', ({ params }) => void script.cancel?.(params.sessionId))
    .connect(acp.ndJsonStream(writable, readable as ReadableStream<Uint8Array>));
}
