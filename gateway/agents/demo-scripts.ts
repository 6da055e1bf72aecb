import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentTask, Answer, Question, Responder } from './agent.ts';
import { CHART, FORM, PLAN } from './demo-content.ts';

/** A task as a script sees it. */
export interface DemoTask extends AgentTask {
  mode(): string | undefined;
  setMode(mode: string): void;
}

const pause = ({ signal }: Responder, ms: number): Promise<void> =>
  sleep(ms, undefined, { signal });

export async function say(task: Responder, text: string): Promise<void> {
  for (const word of text.split(/(?<=\s)/)) {
    task.emit({ type: 'delta', text: word });
    await pause(task, 15);
  }
}

const chose = (answer: Answer | undefined, id: string): boolean =>
  answer !== undefined && 'optionId' in answer && answer.optionId === id;

/** The demo's scripts, by the word that starts each. */
export const SCRIPTS: Readonly<Record<string, (task: DemoTask) => Promise<void>>> = {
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
    const question: Question = {
      title: 'Run the tests?',
      detail: 'npm test',
      options: [
        { id: 'allow', label: 'Allow', kind: 'allow' },
        { id: 'deny', label: 'Deny', kind: 'deny' },
      ],
    };
    if (task.mode() !== 'auto' && !chose(await task.ask(question), 'allow')) {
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

  async shell(task) {
    const tool = { type: 'tool', tool_id: 'build' } as const;
    task.emit({ ...tool, title: 'npm run build', kind: 'execute', status: 'running' });
    let output = '';
    for (const file of ['main.ts', 'retry.ts', 'client.ts', 'server.ts']) {
      await pause(task, 700);
      task.emit({ ...tool, output: (output += `Compiling ${file}\n`) });
    }
    task.emit({ ...tool, status: 'failed', exit_code: 2, output: `${output}1 scripted error\n` });
    const image = task.conversation.keepImage(Buffer.from(CHART, 'base64'), 'image/png');
    const images = image && [image];
    task.emit({
      type: 'tool',
      tool_id: 'see',
      title: 'Read chart.png',
      kind: 'read',
      status: 'done',
      images,
    });
    await say(task, 'The scripted build failed, and I have looked at its chart.');
  },

  async form(task) {
    const answer = await task.ask(FORM);
    if (!answer || !('values' in answer)) return say(task, 'You skipped my questions.');
    const lines = FORM.fields.map(({ id, label }) => `- ${label}: ${answer.values[id] ?? 'none'}`);
    await say(task, `You answered:\n\n${lines.join('\n')}`);
  },

  async plan(task) {
    task.setMode('plan');
    const answer = await task.ask(PLAN);
    const mode = ['auto', 'ask'].find((id) => chose(answer, id));
    if (!mode) return say(task, 'I will keep planning.');
    task.setMode(mode);
    await say(task, 'The plan is approved, so I have left plan mode.');
  },

  async later(task) {
    await say(task, 'I will speak up by myself in three seconds.');
    setTimeout(() => {
      const turn = task.conversation.beginTurn();
      if (!turn) return;
      const end = (): void => turn.end();
      say(turn, 'The scripted background job has finished.').then(end, end);
    }, 3000).unref();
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
