import type { AgentOptions, SettingValues } from '../../src/protocol/agent-options.ts';
import type { AgentConversation } from './agent-conversation.ts';
import type { Agent, AgentResult, AgentTask, SteerOutcome, Turn } from './agent.ts';
import { HELP, OPTIONS } from './demo-content.ts';
import { say, SCRIPTS, type DemoTask } from './demo-scripts.ts';
import { checkOffered, withValues } from './setting-values.ts';

const CONTEXT_TOKENS = 200_000;
const TOKENS_PER_TURN = 12_000;
const DOLLARS_PER_TURN = 0.04;

/** Plays scripts, so that Holdfast can be tried without a model. */
export class DemoAgent implements Agent {
  readonly accepts = ['*/*'];
  readonly steers = true;
  /** Each conversation's running task. */
  readonly #running = new Map<number, AgentTask>();

  async options(): Promise<AgentOptions> {
    return OPTIONS;
  }

  async prepare({ settings }: AgentTask): Promise<void> {
    checkOffered(OPTIONS.settings, settings);
  }

  async configure(conversation: AgentConversation, values: SettingValues): Promise<void> {
    checkOffered(OPTIONS.settings, values);
    const settings = withValues(OPTIONS.settings, { ...conversation.settings(), ...values });
    conversation.report({ type: 'settings', settings });
  }

  async run(task: AgentTask): Promise<AgentResult> {
    const { conversation } = task;
    this.#running.set(conversation.id, task);
    try {
      await play(task);
    } finally {
      this.#running.delete(conversation.id);
    }
    const turns = task.history().length + 1;
    conversation.report({
      type: 'usage',
      used: Math.min(turns * TOKENS_PER_TURN, CONTEXT_TOKENS),
      size: CONTEXT_TOKENS,
      cost: { amount: turns * DOLLARS_PER_TURN, currency: 'USD' },
    });
    return undefined;
  }

  async steer({ id }: AgentConversation, { text }: Turn): Promise<SteerOutcome> {
    const task = this.#running.get(id);
    if (!task) return 'idle';
    // The answer must come after the message, which is shown once this has resolved.
    setImmediate(() => task.emit({ type: 'delta', text: `\n\nNoted: ${text}\n\n` }));
    return 'injected';
  }
}

async function play(task: AgentTask): Promise<void> {
  const { conversation } = task;
  const chosen = (): SettingValues => conversation.settings();
  const demo: DemoTask = {
    ...task,
    mode: () => chosen()['mode'],
    setMode(mode) {
      const settings = withValues(OPTIONS.settings, { ...chosen(), mode });
      conversation.report({ type: 'settings', settings, changed: { mode } });
    },
  };
  if (chosen()['model'] === 'thorough') {
    task.emit({ type: 'thinking', text: 'The thorough model reads the same script, but twice.' });
  }
  for (const { name, size } of task.files) {
    task.emit({ type: 'delta', text: `Received ${name} (${size} bytes).\n\n` });
  }
  const [word = ''] = task.text.toLowerCase().replace(/^\//, '').split(/\W+/);
  const script =
    SCRIPTS[Object.hasOwn(SCRIPTS, word) ? word : demo.mode() === 'plan' ? 'plan' : ''];
  await (script ? script(demo) : say(task, HELP));
}
