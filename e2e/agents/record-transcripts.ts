// Records the transcripts that gateway/agents/acp/dialects/dialects.test.ts plays:
//   e2e/agents/offline.sh node e2e/agents/record-transcripts.ts [agent...]
import { execFile, spawn } from 'node:child_process';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { CHART } from '../../gateway/agents/demo-content.ts';
import { PRESETS, type PresetId } from '../../gateway/agents/presets.ts';
import { startWithBridge } from '../../gateway/testing/scripted-acp.ts';
import { outlineOf, takeTour, TOURS } from '../../gateway/testing/tour.ts';
import { FOLDER, TRANSCRIPTS, UNORDERED, type Line } from '../../gateway/testing/transcript.ts';
import { openSandbox, type Sandbox } from './sandbox.ts';

/** Takes one turn in the session `$1`, with the message `$2`. */
const AT_DESK = {
  claude: 'claude-agent-acp --cli --resume "$1" -p "$2"',
  codex: 'codex exec --skip-git-repo-check resume "$1" "$2"',
  gemini: 'gemini --skip-trust --resume "$1" -p "$2"',
  qwen: 'qwen --resume "$1" -p "$2"',
  opencode: 'opencode run --session "$1" "$2"',
};

/** Fields that are long, or that change with each release, and that the gateway does not read. */
const LEFT_OUT =
  /^(jsonrpc|clientInfo|authMethods|toolResponse|quota|availableSkill\w+|backgroundTurn|executionSummary|toolCalls|attachments)$/;
const LONG_LISTS = /^(availableCommands|availableModels)$/;

function writeScripts(id: PresetId, { model, file }: Sandbox): void {
  const plan = '# Plan\n\n1. Do it';
  model.script(
    'Use the tools',
    { say: 'On it.' },
    ...(id === 'codex' ? [] : [{ todo: ['First', 'Second'] }]),
    { edit: { path: file('a.txt', 'one\ntwo\n'), from: 'two', to: 'TWO' } },
    { shell: 'touch b; sleep 1; echo oops; exit 3' },
    { image: file('c.png', Buffer.from(CHART, 'base64')) },
    { say: 'Used.' },
  );
  model.script('At the desk', { say: 'Said at the desk.' });
  model.script('I am back', { say: 'Welcome back.' });
  if (id === 'gemini') return;
  if (id !== 'codex') {
    // OpenCode does not pass on a sub-agent's request for permission.
    const work = id === 'opencode' ? [] : [{ shell: 'touch c' }];
    const delegate = model.script('Child job', ...work, { say: 'Child done.' });
    model.script('Delegate it', { delegate }, { say: 'Parent done.' });
  }
  if (id === 'opencode') return;
  model.script('Work slowly', { shell: 'touch f; sleep 1' }, { say: 'Straight on.' });
  model.script('Turn left', { say: 'Turned.' });
  model.script(
    'Ask me',
    { question: { text: 'Which?', options: ['Red', 'Blue'] } },
    { say: 'Thanks.' },
  );
  if (id === 'codex') {
    model.script('Plan it', { say: `<proposed_plan>\n${plan}\n</proposed_plan>` });
    model.script('Implement the', { say: 'Approved.' });
    return;
  }
  model.script('Plan it', { plan }, { say: 'Approved.' });
  model.script('Go background', { background: 'touch e; sleep 4' }, { say: 'Started.' });
  model.script('task-notification', { shell: 'touch d' }, { say: 'It has ended.' });
}

/** Runs the agent behind a socket, and notes what passes. */
function relay(socket: Socket, { command, env, folder }: Sandbox, lines: Line[]): void {
  const child = spawn('sh', ['-c', `exec ${command}`], {
    cwd: folder,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const unordered = new Set<number>();
  const note = (from: Line['from']) => (line: string) => {
    if (!line.startsWith('{') || socket.destroyed) return;
    const message = JSON.parse(line);
    if (UNORDERED.includes(message.method)) unordered.add(message.id);
    else if (from === 'client' || message.method || !unordered.has(message.id))
      lines.push({ from, message });
  };
  createInterface(socket)
    .on('line', note('client'))
    .on('error', () => undefined);
  createInterface(child.stdout).on('line', note('agent'));
  socket.pipe(child.stdin);
  child.stdout.pipe(socket);
  socket.on('close', () => process.kill(-child.pid!, 'SIGKILL'));
}

function save(name: string, values: unknown[], { folder }: Sandbox): void {
  const trim = (key: string, value: any) => {
    if (LEFT_OUT.test(key)) return undefined;
    if (LONG_LISTS.test(key)) return value.slice(0, 2).map(({ _meta, ...item }: any) => item);
    const isProse = typeof value === 'string' && /^(description|text)$/.test(key);
    return isProse && value.length > 160 ? `${value.slice(0, 60)}…` : value;
  };
  const placed = (_key: string, value: unknown) =>
    typeof value === 'string'
      ? value
          .replaceAll(folder.slice(1), FOLDER.slice(1))
          .replaceAll(dirname(folder), '')
          .replace(/\S*holdfast-\S*/g, '…')
      : value;
  const text = values.map(
    (value) => `${JSON.stringify(JSON.parse(JSON.stringify(value), placed), trim)}\n`,
  );
  writeFileSync(join(TRANSCRIPTS, `${name}.jsonl`), text.join(''));
}

/** Of Gemini's own file of the session, the finished calls that its dialect reads. */
function saveGeminiRecords(box: Sandbox): void {
  const calls = globSync(join(box.env['HOME'], '.gemini/tmp/*/chats/*.jsonl'))
    .flatMap((path) => readFileSync(path, 'utf8').trim().split('\n'))
    .flatMap((line) => JSON.parse(line).toolCalls ?? [])
    .filter(({ name, result }) => result && /todos|shell/.test(name));
  const records = new Map(
    calls.map(({ id, args, result }) => [id, { toolCalls: [{ id, args, result }] }]),
  );
  const text = [...records.values()].map((record) => `${JSON.stringify(record)}\n`).join('');
  writeFileSync(join(TRANSCRIPTS, 'gemini-records.jsonl'), text);
}

const named = process.argv.slice(2);
for (const id of (named.length ? named : Object.keys(PRESETS)) as PresetId[]) {
  test(id, async (t) => {
    const box = await openSandbox(id);
    process.env['GEMINI_CLI_HOME'] = box.env['HOME'];
    writeScripts(id, box);
    const lines: Line[] = [];
    const { client } = await startWithBridge(t, box.folder, (socket) => relay(socket, box, lines));
    t.after(() => box[Symbol.asyncDispose]());
    await takeTour(client, TOURS[id], async (text) => {
      // Codex keeps the desk out of a session that is open.
      if (id === 'codex') await client.json('conversations/c/release', {});
      const { sessionId } = lines.find(({ message }) => message.result?.sessionId)!.message.result;
      const desk = promisify(execFile)('sh', ['-c', AT_DESK[id], 'sh', sessionId, text], {
        cwd: box.folder,
        env: box.env,
      });
      desk.child.stdin!.end();
      await desk;
    });
    save(id, lines, box);
    if (id === 'gemini') saveGeminiRecords(box);
    console.log((await outlineOf(client)).join('\n'), await client.row('c'));
  });
}
