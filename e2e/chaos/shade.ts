import { setTimeout } from 'node:timers/promises';
import type { Phone } from '../support/phone.ts';
import { Conversation } from './conversations.ts';
import type { Stage } from './seat.ts';
import type { Task } from './tasks.ts';
import type { User } from './user.ts';

/** More than the writes, calls and notifications that a press or a push takes. */
const MOST_STEPS = 14;

/** A task that the agent has ended this recently may still be running for the gateway. */
const ENDING_MS = 1000;

/** Longer than the gateway waits before it pushes. */
const PATIENCE_MS = 6500;

/** Waits for something that a fault may have prevented. */
async function patiently(happened: () => boolean): Promise<void> {
  const limit = Date.now() + PATIENCE_MS;
  while (!happened() && Date.now() < limit) await setTimeout(50);
}

/** Someone who acts on the rig's notifications, and believes only their receipts. */
export class Shade {
  /** What each process with no app was woken for, and whether it died half-way. */
  readonly coldStarts: string[] = [];
  readonly #typed: Task[] = [];
  readonly #phone: Phone;
  readonly #user: User;
  readonly #stage: Stage;

  constructor(phone: Phone, user: User, stage: Stage) {
    this.#phone = phone;
    this.#user = user;
    this.#stage = stage;
  }

  /** Lets waiting pushes arrive, and presses a button if there is one. */
  async press(): Promise<string | undefined> {
    await this.#push();
    return (await this.#answer()) ?? (await this.#stopAll());
  }

  /** Sends a task that asks or ends once the phone is pocketed, or once its process is dead. */
  async pocket(): Promise<void> {
    const { agent, random, conversations, distributor, protocol } = this.#stage;
    const phone = this.#phone;
    const [conversation, cue] = [new Conversation(), Promise.withResolvers<boolean>()];
    conversations.push(conversation);
    agent.cues.set(conversation.id, cue.promise);
    const task = agent.tasks.get(await this.#user.send(undefined, conversation.id))!;
    await patiently(() => task.runs.length > 0);
    await (protocol === 'task' && random.below(2) ? phone.kill() : phone.background());
    const news = phone.host.alive ? phone.host.notices : distributor.inbox;
    const before = news.length;
    cue.resolve(random.below(3) > 0);
    await patiently(() => news.length > before);
  }

  /** Kills the process. Each one that a push or a press then starts may die at any step. */
  async pressFromCold(): Promise<string[]> {
    const { random } = this.#stage;
    const phone = this.#phone;
    await phone.kill();
    const done: string[] = [];
    for (const act of [this.#push, this.#push, this.#answer, this.#reply]) {
      await phone.dieAtStep(random.below(MOST_STEPS));
      const what = await act.call(this);
      if (what === undefined) continue;
      await phone.hurry(phone.runJob(), 4000);
      this.coldStarts.push(what.split(' ')[0] + (phone.host.alive ? '' : ' (died)'));
      done.push(what);
      await phone.kill();
    }
    await phone.kill();
    return done;
  }

  /** A typed message is in the journal until the app stores it, and no disk promises more. */
  forgiveTornMessages(): void {
    const find = this.#phone.plugins.database.prepare('SELECT 1 FROM messages WHERE text = ?');
    for (const task of this.#typed.splice(0)) task.left &&= find.get(task.text) !== undefined;
  }

  /** A distributor sends a message again until it is acknowledged, and sometimes after that. */
  async #push(): Promise<string | undefined> {
    const { inbox, acknowledged } = this.#stage.distributor;
    const due = inbox.filter(({ id }) => !acknowledged.has(id));
    if (due.length === 0) return undefined;
    for (const message of [...due, this.#stage.random.pick(inbox)])
      if (!(await this.#phone.push(message))) break;
    return `push ${due.length}`;
  }

  async #answer(): Promise<string | undefined> {
    const { agent, random } = this.#stage;
    const taskOf = ({ question }: any) => agent.tasks.get(/task-\d+/.exec(question)?.[0] ?? '');
    // The text of a task that was run again does not say which run is asking.
    const ask = this.#showing('Ask').find((each) => {
      const task = taskOf(each);
      return task && !task.repeats && !task.answerTaken && task.stop !== 'taken';
    });
    const choice = random.pick(['allow', 'deny', 'stop']);
    if (!ask?.[choice]) return undefined;
    const task = taskOf(ask)!;
    if (choice === 'stop') task.stop ??= 'unsure';
    else task.answers.push(choice);
    const taken = await this.#isTaken(ask[choice]);
    if (choice === 'stop' && taken) task.stop = 'taken';
    else task.answerTaken ||= taken;
    return `${choice} ${task.text}`;
  }

  async #reply(): Promise<string | undefined> {
    const result = this.#showing('Result').findLast(({ reply }) => reply);
    const conversation = this.#stage.conversations.find(
      ({ id }) => id === result?.target.conversationId,
    );
    if (!conversation) return undefined;
    const task = this.#user.compose(conversation);
    this.#typed.push(task);
    task.left = await this.#isTaken(result.reply, task.text);
    return `reply ${task.text}`;
  }

  async #stopAll(): Promise<string | undefined> {
    const { agent, random } = this.#stage;
    const action = this.#phone.host.service?.stop;
    if (!action || random.below(3) > 0) return undefined;
    const ids = JSON.parse(action).entries.map(({ conversationId }: any) => conversationId);
    const meant = [...agent.tasks.values()].filter(
      ({ conversation, endedAt = Infinity }) =>
        ids.includes(conversation) && endedAt > Date.now() - ENDING_MS,
    );
    for (const task of meant) task.stop ??= 'unsure';
    await this.#phone.press(action);
    return `stop ${meant.map(({ text }) => text)}`;
  }

  /** Presses a button, and says whether a receipt then called the press saved. */
  async #isTaken(action: string, typed?: string): Promise<boolean> {
    const { notices } = this.#phone.host;
    const before = notices.length;
    await this.#phone.press(action, typed);
    const receipt = notices.slice(before).find(({ kind }) => kind === 'Receipt');
    return ['WAITING', 'KEPT'].includes(receipt?.delivery);
  }

  #showing(kind: string): any[] {
    return [...this.#phone.host.shade.values()].filter((each) => each.kind === kind);
  }
}
