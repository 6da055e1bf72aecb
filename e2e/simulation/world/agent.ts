import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent, AgentTask, SteerOutcome } from '../../../gateway/agents/agent.ts';
import { Dice } from './dice.ts';
import { running, type World } from './world.ts';

/** One time that a message reached the agent. */
export interface Delivery {
  readonly text: string;
  readonly at: number;
  /** `cancelled` is also how a run ends when its gateway dies. */
  state: 'running' | 'finished' | 'failed' | 'cancelled' | 'steered';
  reply: string;
  /** It waits for an answer. */
  asking: boolean;
  answer?: string;
  /** Set while it waits, as a task of hours does. Only this or a Stop ends the wait. */
  release?: () => void;
}

const OPTIONS = [
  { id: 'allow', label: 'Allow', kind: 'allow' },
  { id: 'deny', label: 'Deny', kind: 'deny' },
] as const;

/** An agent whose every move follows from the message. Its log outlasts the gateway. */
export class ScriptedAgent implements Agent {
  readonly accepts = [];
  readonly steers = true;
  readonly deliveries: Delivery[] = [];

  constructor(
    readonly world: World,
    /** It then writes one file for each message. */
    readonly editsFiles: boolean,
  ) {}

  async run(given: AgentTask): Promise<undefined> {
    // After an undo, the gateway adds a note to the message.
    const task = { ...given, text: /^task-\d+/.exec(given.text)![0] };
    const process = running.getStore()!;
    if (!process.alive) return new Promise(() => undefined);
    const delivery = this.#deliver(task.text, 'running');
    const end = (state: Delivery['state']): void => {
      if (delivery.state === 'running') delivery.state = state;
    };
    const stopped = new Promise<undefined>((resolve) =>
      task.signal.addEventListener('abort', () => resolve(void end('cancelled'))),
    );
    process.onDeath(() => end('cancelled'));
    const dice = new Dice(
      `${this.world.seed} ${task.text} ${this.deliveries.filter(({ text }) => text === task.text).length}`,
    );
    await Promise.race([this.#work(task, delivery, dice), stopped]);
    if (task.signal.aborted) return void (await process.sleep(dice.span(1, 2000)));
    end(dice.chance(0.1) ? 'failed' : 'finished');
    if (delivery.state === 'failed') throw new Error('Scripted failure');
    return undefined;
  }

  async steer(_: unknown, { text }: { text: string }): Promise<SteerOutcome> {
    const process = running.getStore()!;
    const dice = new Dice(`${this.world.seed} steer ${text}`);
    const taken = process.alive && dice.chance(0.7);
    if (taken) this.#deliver(text, 'steered');
    this.world.reach(taken ? 'a message steered a turn' : 'a turn did not take a steer');
    await process.sleep(dice.span(1, 3000));
    return taken ? 'injected' : 'idle';
  }

  #deliver(text: string, state: Delivery['state']): Delivery {
    this.world.log('agent', `gets ${text}`);
    this.deliveries.push({ text, at: this.world.now, state, reply: '', asking: false });
    return this.deliveries.at(-1)!;
  }

  async #work(task: AgentTask, delivery: Delivery, dice: Dice): Promise<void> {
    const process = running.getStore()!;
    const say = async (text: string, least = 1): Promise<void> => {
      await process.sleep(dice.span(least, 4000));
      if (task.signal.aborted) return new Promise(() => undefined);
      delivery.reply += text;
      task.emit({ type: 'delta', text });
    };
    if (this.editsFiles) writeFileSync(join(task.folder, task.text), 'made\n');
    await say(`Re ${task.text}`, 500);
    for (let piece = dice.below(4); piece > 0; piece--) await say(` 第${piece}🌍`);
    if (dice.chance(0.3))
      task.emit({
        type: 'tool',
        tool_id: 't',
        title: 'Tool',
        status: 'done',
        output: 'x'.repeat(dice.span(10, 2000)),
      });
    // An undo needs a moment in which nothing runs in the folder.
    const waitShare = this.editsFiles ? 0.02 : 0.3;
    if (dice.chance(waitShare)) {
      delivery.asking = true;
      const answer = await task.ask({ title: `May ${task.text} go on?`, options: [...OPTIONS] });
      delivery.asking = false;
      delivery.answer = answer && 'optionId' in answer ? answer.optionId : undefined;
    }
    if (dice.chance(waitShare)) await new Promise<void>((release) => (delivery.release = release));
    delivery.release = undefined;
    await say('.');
  }
}
