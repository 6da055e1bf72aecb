import type { AgentOptions } from '../../src/protocol/agent-options.ts';
import type { Question } from './agent.ts';

const WORDS = {
  long: 'A minute of work. Steer it, reload, go offline or lock the phone meanwhile',
  tools: 'A todo list, tools, a diff, and a request for approval',
  shell: 'Live terminal output, an exit code and an image',
  form: 'Questions to answer',
  plan: 'A plan to approve, which changes the mode',
  later: 'A turn that the agent starts by itself',
  team: 'Nested sub-agents that outlive this reply',
  fail: 'An error with a trace id',
};

export const HELP = `I am the **scripted demo agent**, not a model. Send one of these words to try Holdfast:

| Word | What happens |
|---|---|
${Object.entries(WORDS)
  .map(([word, what]) => `| \`${word}\` | ${what} |`)
  .join('\n')}

For a real agent, start the gateway with \`--agent\`, \`--acp\`, \`--openai\` or \`--exec\`.`;

export const OPTIONS: AgentOptions = {
  settings: [
    {
      id: 'mode',
      name: 'Mode',
      category: 'mode',
      value: 'ask',
      options: [
        { id: 'ask', label: 'Ask first', description: 'Asks before it runs a command' },
        { id: 'auto', label: 'Automatic', description: 'Runs commands without asking' },
        { id: 'plan', label: 'Plan', description: 'Answers any other message with a plan' },
      ],
    },
    {
      id: 'model',
      name: 'Model',
      category: 'model',
      value: 'quick',
      options: [
        { id: 'quick', label: 'Quick', description: 'Answers at once' },
        { id: 'thorough', label: 'Thorough', description: 'Thinks before it answers' },
      ],
    },
  ],
  commands: Object.entries(WORDS).map(([name, description]) => ({
    name,
    description,
    hint: name === 'plan' ? 'what to plan' : undefined,
  })),
};

const choices = (...labels: string[]): { id: string; label: string }[] =>
  labels.map((label) => ({ id: label, label }));

export const FORM = {
  title: 'How should I set up the service?',
  options: [{ id: 'skip', label: 'Skip', kind: 'deny' }],
  fields: [
    {
      id: 'database',
      label: 'Database',
      type: 'choice',
      required: true,
      options: [
        { id: 'SQLite', label: 'SQLite', description: 'One file, and nothing to run' },
        { id: 'PostgreSQL', label: 'PostgreSQL', description: 'For many writers at once' },
      ],
    },
    { id: 'checks', label: 'Checks', type: 'choices', options: choices('Lint', 'Types', 'Tests') },
    { id: 'name', label: 'Name', description: 'What the service is called', type: 'text' },
    { id: 'port', label: 'Port', type: 'number' },
    { id: 'public', label: 'Open to the network', type: 'boolean' },
  ],
} satisfies Question;

export const PLAN: Question = {
  title: 'Ready to code?',
  markdown: `## Fix the flaky retry

1. Add a delay of **250 ms** in \`retry.ts\`.
2. Double it after each failure, up to 8 s.
3. Run the tests.`,
  options: [
    { id: 'auto', label: 'Yes, and do not ask again', kind: 'allow_always' },
    { id: 'ask', label: 'Yes, and ask first', kind: 'allow' },
    { id: 'plan', label: 'No, keep planning', kind: 'deny' },
  ],
};

/** A small bar chart, as a PNG. */
export const CHART =
  'iVBORw0KGgoAAAANSUhEUgAAAKAAAABgCAMAAACt+YmrAAAABlBMVEX09PAfb3i7d2jRAAAAZUlEQVR42u3OywkAIBBDwbX/pq1APYgfwrxrIEyVJEm6URsECAgICAgICAiYAVwBAAEBAQEBAQEBAbOBuweAgICA6cDTOyAgICAgICDgHPgaAAgICAgICAgICAgICAgICAj4H7ADv5EZ+TM37PcAAAAASUVORK5CYII=';
