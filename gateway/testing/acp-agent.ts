// A small ACP agent on stdio. With the argument `locked` it wants a login.
import * as acp from '@agentclientprotocol/sdk';
import { Readable, Writable } from 'node:stream';

const sessions = new Map<string, { origin: string; cwd: string }>();
const chunk = (text: string) =>
  ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }) as const;

acp
  .agent()
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { loadSession: true, sessionCapabilities: { list: {} } },
    authMethods: [{ id: 'login', name: 'Log in', description: 'Run `agent login`' }],
  }))
  .onRequest('session/list', () => ({
    sessions: [
      { sessionId: 'desk', cwd: process.cwd(), title: 'At the desk' },
      { sessionId: 'elsewhere', cwd: '/' },
    ],
  }))
  .onRequest('session/new', ({ params: { cwd } }) => {
    if (process.argv[2] === 'locked') throw acp.RequestError.authRequired();
    const sessionId = crypto.randomUUID();
    sessions.set(sessionId, { origin: 'new', cwd });
    return { sessionId };
  })
  .onRequest('session/load', async ({ params: { sessionId, cwd }, client }) => {
    sessions.set(sessionId, { origin: 'loaded', cwd });
    for (let line = 0; line < 50; line++)
      await client.notify('session/update', { sessionId, update: chunk('History. ') });
    return {};
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const update = (update: acp.SessionUpdate) =>
      client.notify('session/update', { sessionId, update });
    const { text } = prompt[0] as { text: string };
    const { origin, cwd } = sessions.get(sessionId)!;
    if (text === 'crash') {
      console.error('out of cheese');
      process.exit(7);
    }
    if (text === 'edit') {
      await update({
        sessionUpdate: 'plan',
        entries: [{ content: 'Edit it', status: 'in_progress', priority: 'high' }],
      });
      await update({
        sessionUpdate: 'tool_call',
        toolCallId: 't',
        title: 'Edit a',
        content: [{ type: 'diff', path: '/a', oldText: 'x', newText: 'y' }],
      });
      await client.request('session/request_permission', {
        sessionId,
        toolCall: { toolCallId: 't' },
        options: [
          { optionId: 'y', name: 'Yes', kind: 'allow_once' },
          { optionId: 'n', name: 'No', kind: 'reject_always' },
        ],
      });
    }
    await update(chunk(text === 'pwd' ? cwd : `${origin}: ${text}`));
    return { stopReason: 'end_turn' };
  })
  .connect(
    acp.ndJsonStream(
      Writable.toWeb(process.stdout),
      Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
    ),
  );
