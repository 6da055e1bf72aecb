import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readAgents, type AgentFlags } from './config.ts';
import { ConfiguredAgents, type AgentEntry } from './configured-agents.ts';
import { temporaryFolder } from './testing/start.ts';

const named = (flags: AgentFlags, cwd = '/') =>
  readAgents(flags, cwd).map(({ id, name }) => `${id}: ${name}`);

test('--agent takes any case, may be repeated, and replaces the demo', (t) => {
  assert.deepEqual(named({}), ['default: Demo (scripted)']);
  assert.deepEqual(named({ agent: ['Codex', ' CLAUDE\n', 'codex'] }), [
    'codex: Codex',
    'claude: Claude Code',
  ]);
  const folder = temporaryFolder(t);
  const agents = readAgents({ agent: ['qwen', 'gemini'], root: ['.'] }, folder);
  assert.deepEqual(
    agents.map(({ roots }) => roots),
    [[folder], [folder]],
  );
});

test('beside --agent, the agent of another flag keeps its id and stays the default', () => {
  assert.deepEqual(named({ agent: ['opencode'], acp: 'kimi acp' }), [
    'default: kimi',
    'opencode: OpenCode',
  ]);
  assert.deepEqual(named({ agent: ['qwen'], openai: 'http://127.0.0.1/v1', model: 'tiny' }), [
    'default: tiny',
    'qwen: Qwen Code',
  ]);
});

test('a mistake in --agent says what to give instead', () => {
  for (const name of ['cursor', '', 'constructor']) {
    assert.throws(() => named({ agent: [name] }), {
      message: `--agent: "${name}" is not one of claude, codex, gemini, qwen, opencode`,
    });
  }
  assert.throws(() => named({ agent: ['claude'], model: 'opus' }), /model in the app/);
});

test('a config file names a coding agent under any id', (t) => {
  const folder = temporaryFolder(t);
  const read = (agents: object) => {
    writeFileSync(join(folder, 'a.json'), JSON.stringify({ agents }));
    return named({ config: 'a.json' }, folder);
  };
  assert.deepEqual(read({ a: { agent: 'Gemini' }, b: { agent: 'gemini', name: 'Notes' } }), [
    'a: Gemini CLI',
    'b: Notes',
  ]);
  assert.throws(() => read({ a: { agent: 'cursor' } }), /agents\.a\.agent: "cursor" is not one of/);
  assert.throws(() => read({ a: { agent: 'qwen', acp: 'x' } }), /needs exactly one/);
});

test('a reload keeps an agent unless its command or folder has changed', () => {
  const entry: AgentEntry = {
    id: 'a',
    name: 'A',
    source: { kind: 'acp', command: 'one' },
    folder: '/',
    roots: [],
  };
  const keptAfter = (change: Partial<AgentEntry>) => {
    const agents = new ConfiguredAgents([entry]);
    const before = agents.registry.get().agent;
    agents.replace([{ ...structuredClone(entry), ...change }]);
    return agents.registry.get().agent === before;
  };
  assert.equal(keptAfter({ name: 'Renamed', roots: ['/'] }), true);
  assert.equal(keptAfter({ source: { kind: 'acp', command: 'two' } }), false);
  assert.equal(keptAfter({ folder: '/tmp' }), false);
});
