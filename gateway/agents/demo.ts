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

type Script = (task: AgentTask, pause: (ms: number) => Promise<void>) => Promise<void>;

const say = async (...[task, pause, text]: [...Parameters<Script>, string]): Promise<void> => {
  for (const word of text.split(/(?<=\s)/)) {
    task.emit({ type: 'delta', text: word });
    await pause(15);
  }
};

const SCRIPTS: Readonly<Record<string, Script>> = {
  async long(task, pause) {
    task.emit({ type: 'delta', text: 'This scripted task takes a minute. Pocket the phone.\n\n' });
    for (let step = 1; step <= 30; step++) {
      await pause(2000);
      task.emit({ type: 'delta', text: `${step}. Step ${step} of 30 is done\n` });
    }
    task.emit({ type: 'delta', text: '\nAll thirty steps are here, once each.' });
  },

  async tools(task, pause) {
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
    await say(task, pause, 'The retry had no delay, so it raced the server. I have added one.\n\n');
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
      return say(task, pause, 'I left the tests alone.');
    }
    const tool = {
      type: 'tool',
      tool_id: 'test',
      title: 'Run the tests',
      kind: 'execute',
    } as const;
    task.emit({ ...tool, status: 'running', input: 'npm test' });
    await pause(1500);
    task.emit({ ...tool, status: 'done', output: '42 scripted tests passed' });
    plan(3);
    await say(task, pause, 'The scripted tests pass.');
  },

  async team(task, pause) {
    task.spawn('Researcher', 'delegate');
    await say(
      task,
      pause,
      'I have handed this to a scripted researcher, who will finish after me.',
    );
  },

  async delegate(task, pause) {
    await pause(1000);
    task.spawn('Fact checker', 'check');
    await pause(2000);
    await say(task, pause, 'My scripted research is done. A fact checker is still at work.');
  },

  async check(task, pause) {
    await pause(5000);
    await say(task, pause, 'The scripted facts hold.');
  },

  async fail(task, pause) {
    await say(task, pause, 'This will go wrong.');
    throw new Error('The scripted demo failed, as you asked');
  },
};

/** Plays scripts, so that the promise can be tried with no model. */
export class DemoAgent implements Agent {
  readonly accepts = ['*/*'];

  async run(task: AgentTask): Promise<AgentResult> {
    const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal: task.signal });
    for (const { name, size } of task.files) {
      task.emit({ type: 'delta', text: `Received ${name} (${size} bytes).\n\n` });
    }
    const words = task.text.toLowerCase().split(/\W+/);
    const script = Object.entries(SCRIPTS).find(([word]) => words[0] === word)?.[1];
    await (script ? script(task, pause) : say(task, pause, HELP));
    return undefined;
  }
}
