import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, type TestContext } from 'node:test';
import { startWithBridge } from '../../../testing/scripted-acp.ts';
import { temporaryFolder } from '../../../testing/start.ts';
import { outlineOf, takeTour, TOURS } from '../../../testing/tour.ts';
import { TranscriptPlayer, TRANSCRIPTS } from '../../../testing/transcript.ts';
import { CHART } from '../../demo-content.ts';

// The transcripts come from the real agents, by e2e/agents/record-transcripts.ts.

const TODOS = '  plan First:in_progress Second:pending';
const tools = (first: string[], output = 'oops') => [
  'user: Use the tools',
  '  delta "On it."',
  ...first,
  '  tool edit done',
  '  ask change  one,-two,+TWO',
  `  tool execute failed exit 3 ${JSON.stringify(output)}`,
  '  ask command touch b; sleep 1; echo oops; exit 3',
  '  tool read done image/png',
  '  delta "Used."',
];
const DELEGATION = [
  '  subagent Look around',
  '  user: Child job',
  '    tool execute done exit 0',
  '    delta "Child done."',
  '  ask command touch c',
  '  delta "Parent done."',
];
const BACKGROUND = [
  'user: Go background',
  '  tool execute done',
  '  ask command touch e; sleep 4',
  '  delta "Started."',
  'agent:',
  '  tool execute done exit 0',
  '  ask command touch d',
  '  delta "It has ended."',
];
const steering = (reply = 'Turned.') => [
  'user: Work slowly',
  '  tool execute done exit 0',
  '  ask command touch f; sleep 1',
  '  steer "Turn left"',
  `  delta ${JSON.stringify(reply)}`,
  'user: Turn left',
  '  steered',
];
const FORM = ['  ask form choice,text', '  delta "Thanks."'];
const PLAN_ASK = '  ask plan "# Plan\\n\\n1. Do it"';
const PLAN = ['user: Plan it', '  tool switch_mode done', PLAN_ASK, '  delta "Approved."'];
const desk = (text = 'At the desk') => [
  `desk: ${text}`,
  '  delta "Said at the desk."',
  'user: I am back',
  '  delta "Welcome back."',
];

const EXPECTED: Record<keyof typeof TOURS, { outline: string[]; row: object }> = {
  claude: {
    outline: [
      ...tools([TODOS, '  tool read done'], 'Exit code 3\noops'),
      ...['user: Delegate it', ...DELEGATION],
      ...BACKGROUND,
      ...steering('Straight on.\n\nTurned.'),
      ...['user: Ask me', '  tool other done', ...FORM],
      ...PLAN,
      ...desk(),
    ],
    row: { title: 'Use the tools', settings: { mode: 'default' } },
  },
  codex: {
    outline: [
      ...tools([], 'oops\n'),
      ...steering(),
      ...['user: Ask me', ...FORM],
      ...['user: Plan it', '  delta "# Plan\\n\\n1. Do it\\n"', PLAN_ASK],
      ...['  tool switch_mode done', '  delta "Approved."'],
      ...desk(),
    ],
    row: { title: 'A title from the agent', settings: { collaboration_mode: 'default' } },
  },
  gemini: {
    outline: [...tools(['  tool other done', '  ask Set 2 todo(s)', TODOS]), ...desk()],
    row: { settings: { mode: 'plan', model: 'auto' } },
  },
  qwen: {
    outline: [
      ...tools([TODOS, '  tool read done']),
      ...['user: Delegate it', '  tool other done', '  ask Look around', ...DELEGATION],
      ...BACKGROUND,
      ...steering(),
      ...['user: Ask me', '  tool think done', ...FORM],
      ...PLAN,
      ...desk(),
    ],
    row: { settings: { mode: 'default' } },
  },
  opencode: {
    outline: [
      ...tools([TODOS, '  tool read done'], 'oops\n'),
      ...['user: Delegate it', '  tool think done', '  subagent Look around', '  user: Child job'],
      ...['    delta "Child done."', '  delta "Parent done."'],
      // `opencode run` puts its argument in quotes.
      ...desk('"At the desk"'),
    ],
    row: { title: 'A title from the agent', settings: { mode: 'plan' } },
  },
};

/** Puts Gemini's own record of the session where its dialect looks for it. */
function writeGeminiHome(t: TestContext, folder: string, sessionId: string): void {
  const home = (process.env['GEMINI_CLI_HOME'] = temporaryFolder(t));
  const chat = join(home, `.gemini/tmp/project/chats/session-${sessionId.slice(0, 8)}.jsonl`);
  cpSync(join(TRANSCRIPTS, 'gemini-records.jsonl'), chat);
  const projects = { [folder]: 'project' };
  writeFileSync(join(home, '.gemini/projects.json'), JSON.stringify({ projects }));
}

describe('a recorded conversation', { concurrency: 3 }, () => {
  for (const id of Object.keys(TOURS) as (keyof typeof TOURS)[]) {
    test(
      `with ${id} is shown whole, and is answered as the agent took it`,
      { timeout: 120_000 },
      async (t) => {
        const folder = temporaryFolder(t);
        writeFileSync(join(folder, 'a.txt'), 'one\ntwo\n');
        writeFileSync(join(folder, 'c.png'), CHART, 'base64');
        const player = new TranscriptPlayer(id, folder);
        if (id === 'opencode') player.title = 'A title from the agent';
        if (id === 'gemini') writeGeminiHome(t, folder, player.sessionId);
        const { client } = await startWithBridge(t, folder, (socket) => player.connect(socket), {
          quietMs: 400,
        });
        const goToDesk = async () => {
          player.updatedAt = '2026-01-02T00:00:00Z';
          if (id === 'codex') await client.json('conversations/c/release', {});
        };
        await Promise.all([player.play(), takeTour(client, TOURS[id], goToDesk)]);
        // Gemini's todo list is read from a file, so its place among the tools may vary.
        const ordered = (lines: string[]) =>
          lines.toSorted((a, b) => +(a === TODOS) - +(b === TODOS));
        assert.deepEqual(ordered(await outlineOf(client)), ordered(EXPECTED[id].outline));
        assert.partialDeepStrictEqual(await client.row('c'), EXPECTED[id].row);
        const events = await client.events((await client.tasks('c'))[0].task_id, 'full');
        assert.ok(events.some(({ type, data }) => type === 'usage' && data.used >= 1200));
      },
    );
  }
});
