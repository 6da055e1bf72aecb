import { setTimeout } from 'node:timers/promises';
import { TestAgent, type Run } from '../support/test-agent.ts';
import type { DeviceKind } from './devices.ts';
import { Random } from './random.ts';

/** What the user did about one message, and what the agent saw of it. None of it comes from the app. */
export interface Task {
  readonly text: string;
  readonly conversation: string;
  /** Where it was sent from. */
  readonly device: DeviceKind;
  readonly sentAt: number;
  /** Whether the composer was seen to clear. If the app died first, the message may or may not be stored. */
  left: boolean;
  /** `taken`: the app showed the Stop as its own. The agent then never ends by itself. */
  stop?: 'unsure' | 'taken';
  /** Every answer that was pressed. */
  readonly answers: string[];
  /** The app showed an answer as its own, so the user never gives another. */
  answerTaken?: boolean;
  received?: string;
  /** The most of its reply that the screen was seen to show. */
  seen?: string;
  readonly runs: Run[];
  /** The ended task that "Run again" made it from. */
  readonly repeats?: Task;
  endedAt?: number;
  /** A restored backup has made the gateway forget it, or its end, so it may run once more. */
  rolledBack?: boolean;
}

/** An agent that plays each task out by itself, and keeps the log that the oracle reads. */
export class ChaosAgent extends TestAgent {
  /** The newest task of each text. */
  readonly tasks = new Map<string, Task>();
  /** Holds the next run of a conversation until it is told whether to ask. */
  readonly cues = new Map<string, Promise<boolean>>();

  constructor(seed: string) {
    super();
    this.on('run', (run) => void this.#play(run, new Random(`${seed} ${run.prompt}`)));
  }

  /** How many messages were seen to leave a composer. */
  get sent(): number {
    return [...this.tasks.values()].filter(({ left }) => left).length;
  }

  rollBack(text: string): void {
    const task = this.tasks.get(text);
    for (const each of [task, task?.repeats]) if (each) each.rolledBack = true;
  }

  async #play(run: Run, random: Random): Promise<void> {
    const task = this.tasks.get(run.prompt)!;
    task.runs.push(run);
    const pace = random.pick([5, 5, 30, 250]);
    for (let piece = 0, count = 1 + random.below(6); piece < count; piece++) {
      run.say(piece ? ` 第${piece}🌍` : `Re ${run.prompt}`);
      await setTimeout(pace);
    }
    const cue = this.cues.get(task.conversation);
    this.cues.delete(task.conversation);
    const asks = (await cue) ?? random.below(6) === 0;
    // The user may have seen a rolled-back task end, and will not answer or stop it again.
    if (run.state === 'running' && !task.rolledBack && asks)
      task.received = await run.ask(`May ${run.prompt} go on?`);
    while (run.state === 'running' && task.stop === 'taken' && !task.rolledBack)
      await setTimeout(50, undefined, { ref: false });
    if (random.below(15) === 0) run.fail('Planned failure');
    else run.finish('.');
    task.endedAt = Date.now();
  }
}
