// An ACP agent on stdio that keeps a process for each open session, as Claude Code's adapter does.
import * as acp from '@agentclientprotocol/sdk';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';

const workers = new Map<string, ChildProcess>();

async function open(sessionId: string): Promise<void> {
  const worker = spawn(process.execPath, ['-e', 'console.log(); process.stdin.resume()']);
  workers.set(sessionId, worker);
  await once(worker.stdout, 'data');
}

process.stdin.on('end', () => process.exit());
acp
  .agent()
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { loadSession: true, sessionCapabilities: { close: {} } },
  }))
  .onRequest('session/new', async () => {
    const sessionId = crypto.randomUUID();
    await open(sessionId);
    return { sessionId };
  })
  .onRequest('session/load', ({ params }) => open(params.sessionId).then(() => ({})))
  .onRequest('session/close', ({ params }) => {
    workers.get(params.sessionId)?.kill();
    workers.delete(params.sessionId);
    return {};
  })
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Hello.' } },
    });
    return { stopReason: 'end_turn' };
  })
  .connect(
    acp.ndJsonStream(
      Writable.toWeb(process.stdout),
      Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
    ),
  );
