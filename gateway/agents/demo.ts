import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, AgentResult, AgentTask } from './agent.ts';

const HELP = `I am the **scripted demo agent**, not a model. Send one of these words to try Holdfast:

| Word | What happens |
|---|---|
| \`long\` | A minute of work. Reload, go offline or lock the phone meanwhile |
| \`tools\` | A plan, tools, a diff, and a request for approval |
| \`team\` | Nested sub-agents that outlive this reply (with conversations shared between devices) |
| \`fail\` | An error with a trace id |

For a real agent, start the gateway with \`--acp\`, \`--openai\` or \`--exec\`.`;

const pause = ({ signal }: AgentTask, ms: number): Promise<void> =>
  sleep(ms, undefined, { signal });

async function say(task: AgentTask, text: string): Promise<void> {
  for (const word of text.split(/(?<=\s)/)) {
    task.emit({ type: 'delta', text: word });
    await pause(task, 15);
  }
}

const SCRIPTS: Readonly<Record<string, (task: AgentTask) => Promise<void>>> = {
  async long(task) {
    task.emit({ type: 'delta', text: 'This scripted task takes a minute. Pocket the phone.\n\n' });
    for (let step = 1; step <= 30; step++) {
      await pause(task, 2000);
      task.emit({ type: 'delta', text: `${step}. Step ${step} of 30 is done\n` });
    }
    task.emit({ type: 'delta', text: '\nAll thirty steps are here, once each.' });
  },

  async tools(task) {
    const plan = (done: number): void =>
      task.emit({
        type: 'plan',
        items: ['Find the flaky test', 'Fix the retry delay', 'Run the tests'].map((text, at) => ({
          text,
          status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
        })),
      });
    task.emit({ type: 'thinking', text: 'This is a script: nothing here touches a real file.' });
    plan(1);
    const diff = [
      { path: 'retry.ts', old_text: 'const delay = 0;\n', new_text: 'const delay = 250;\n' },
    ];
    task.emit({
      type: 'tool',
      tool_id: 'edit',
      title: 'Edit retry.ts',
      kind: 'edit',
      status: 'done',
      diff,
    });
    await say(task, 'The retry had no delay, so it raced the server. I have added one.\n\n');
    plan(2);
    const answer = await task.ask({
      title: 'Run the tests?',
      detail: 'npm test',
      options: [
        { id: 'allow', label: 'Allow', kind: 'allow' },
        { id: 'deny', label: 'Deny', kind: 'deny' },
      ],
    });
    if (!answer || !('optionId' in answer) || answer.optionId !== 'allow') {
      return say(task, 'I left the tests alone.');
    }
    const tool = {
      type: 'tool',
      tool_id: 'test',
      title: 'Run the tests',
      kind: 'execute',
    } as const;
    task.emit({ ...tool, status: 'running', input: 'npm test' });
    await pause(task, 1500);
    task.emit({ ...tool, status: 'done', output: '42 scripted tests passed' });
    plan(3);
    await say(task, 'The scripted tests pass.');
  },

  async team(task) {
    task.spawn('Researcher', 'delegate');
    await say(task, 'I have handed this to a scripted researcher, who will finish after me.');
  },

  async delegate(task) {
    await pause(task, 1000);
    task.spawn('Fact checker', 'check');
    await pause(task, 2000);
    await say(task, 'My scripted research is done. A fact checker is still at work.');
  },

  async check(task) {
    await pause(task, 5000);
    await say(task, 'The scripted facts hold.');
  },

  async fail(task) {
    await say(task, 'This will go wrong.');
    throw new Error('The scripted demo failed, as you asked');
  },
};

/** Plays scripts, so that Holdfast can be tried without a model. */
export class DemoAgent implements Agent {
  readonly accepts = ['*/*'];

  async run(task: AgentTask): Promise<AgentResult> {
    for (const { name, size } of task.files) {
      task.emit({ type: 'delta', text: `Received ${name} (${size} bytes).\n\n` });
    }
    const words = task.text.toLowerCase().split(/\W+/);
    const script = Object.entries(SCRIPTS).find(([word]) => words[0] === word)?.[1];
    await (script ? script(task) : say(task, HELP));
    return undefined;
  }
}
