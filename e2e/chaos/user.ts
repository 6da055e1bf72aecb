import { Conversation } from './conversations.ts';
import { storedRow, type Device } from './devices.ts';
import { doubleTap, type Control } from './double-tap.ts';
import type { Random } from './random.ts';
import type { ChaosAgent, Task } from './tasks.ts';

const AT_ONCE = 4;
const TASKS_EACH = 6;
const PATIENCE = { timeout: 40_000 };

/** Someone who sends, stops and answers, and believes only what the screen shows. */
export class User {
  /** The control that each double tap was meant for. */
  readonly doubleTaps: Control[] = [];
  readonly #device: Device;
  readonly #agent: ChaosAgent;
  readonly #random: Random;
  /** The conversations of every device. */
  readonly #conversations: Conversation[];

  constructor(device: Device, agent: ChaosAgent, random: Random, conversations: Conversation[]) {
    this.#conversations = conversations;
    this.#device = device;
    this.#agent = agent;
    this.#random = random;
  }

  /** Whether the device has a conversation to open. */
  async knows(id: string): Promise<boolean> {
    await this.#awake();
    const row = await storedRow(this.#device, id);
    return row !== undefined && !row.deleted && !row.gone;
  }

  /** Opens this conversation, or else one of those in use, or a new one. */
  async visit(wanted?: string): Promise<Conversation> {
    await this.#awake();
    const conversation =
      this.#conversations.find(({ id }) => id === wanted) ?? (await this.#choose());
    const { id } = conversation;
    const { page } = this.#device.app;
    await page.evaluate(async (hash) => {
      if (location.hash === hash) return;
      const changed = new Promise((resolve) =>
        addEventListener('hashchange', resolve, { once: true }),
      );
      location.hash = hash;
      await changed;
    }, `#/chat/${id}`);
    await page
      .locator(`hf-composer[data-conversation="${id}"] textarea:not([readonly])`)
      .waitFor(PATIENCE);
    await this.#read();
    return conversation;
  }

  /** Opens a conversation that has messages, if the device has the one that is drawn. */
  async revisit(): Promise<Conversation | undefined> {
    const used = this.#conversations.filter(({ sent, deletedOn }) => sent > 0 && !deletedOn);
    const id = used.length > 0 && this.#random.pick(used).id;
    return id && (await this.knows(id)) ? this.visit(id) : undefined;
  }

  /** Thinks of a new message, and tells the oracle of it. */
  compose(conversation: Conversation): Task {
    conversation.sent++;
    return this.#begin(`task-${String(this.#agent.tasks.size).padStart(4, '0')}`, conversation);
  }

  /** `meanwhile` happens while the message is on its way out of the composer. */
  async send(meanwhile?: () => Promise<unknown>, into?: string): Promise<string> {
    const conversation = await this.visit(into);
    const { page, composer } = this.#device.app;
    const task = this.compose(conversation);
    await composer.fill(task.text);
    if (!(this.#hasty() && (await this.#doubleTap('Send')))) await composer.press('Enter');
    const cleared = page
      .waitForFunction(
        () =>
          document.querySelector('textarea')!.value === ''
            ? 'left'
            : document.querySelector('hf-composer [role=alert]') && 'refused',
        undefined,
        PATIENCE,
      )
      .then(
        (verdict) => verdict.jsonValue(),
        () => 'unknown',
      );
    await meanwhile?.();
    // A page that reloads has an empty composer too.
    task.left = (await cleared.catch(() => 'unknown')) === 'left' && !meanwhile;
    return task.text;
  }

  /** Stops the running task on screen. */
  async stop(conversation?: string): Promise<string | undefined> {
    await this.visit(conversation);
    const { page } = this.#device.app;
    await this.#read();
    const text = this.#hasty()
      ? await this.#doubleTap('Stop')
      : await page.evaluate(() => {
          const lines = [...document.querySelectorAll('hf-timeline-row hf-status-line')];
          const button = [...document.querySelectorAll('button')].find(
            ({ textContent }) => textContent.trim() === 'Stop',
          );
          if (lines.length !== 1 || !button || /Stopping|Finishing/.test(lines[0].textContent))
            return undefined;
          button.click();
          const earlier = [...document.querySelectorAll('[data-role=user]:not(.withdrawn)')].filter(
            (each) => each.compareDocumentPosition(lines[0]) & Node.DOCUMENT_POSITION_FOLLOWING,
          );
          return earlier.at(-1)!.textContent.trim();
        });
    const task = this.#agent.tasks.get(text!);
    if (!task) return undefined;
    task.stop ??= 'unsure';
    // An ended task has no line, and the next one's would not be ours.
    if (
      await this.#taken(() =>
        /Stopping|^$/.test(
          document.querySelector('hf-timeline-row hf-status-line')?.textContent ?? '',
        ),
      )
    )
      task.stop = 'taken';
    return text;
  }

  /** Answers the ask on screen, unless the app has already taken an answer to it. */
  async answer(conversation?: string): Promise<string | undefined> {
    const choice = this.#random.pick(['Allow', 'Deny'] as const);
    await this.visit(conversation);
    const skip = [...this.#agent.tasks.values()]
      .filter(({ answerTaken, stop }) => answerTaken || stop === 'taken')
      .map(({ text }) => text);
    const text = this.#hasty()
      ? await this.#doubleTap(choice, skip)
      : await this.#device.app.page.evaluate(
          ({ choice, skip }) => {
            const card = document.querySelector('hf-ask-card .open');
            const text = /task-\d+/.exec(card?.textContent ?? '')?.[0];
            if (!text || skip.includes(text)) return undefined;
            [...card!.querySelectorAll('button')]
              .find(({ textContent }) => textContent.trim() === choice)!
              .click();
            return text;
          },
          { choice, skip },
        );
    const task = this.#agent.tasks.get(text!);
    task?.answers.push(choice.toLowerCase());
    if (task && (await this.#taken(() => !document.querySelector('hf-ask-card .open'))))
      task.answerTaken = true;
    return text;
  }

  /** Takes back the first follow-up on screen. */
  async withdraw(conversation?: string): Promise<string | undefined> {
    await this.visit(conversation);
    const task = this.#agent.tasks.get((await this.#doubleTap('Withdraw'))!);
    if (!task) return undefined;
    task.stop ??= 'unsure';
    const withdrawing = new RegExp(`${task.text}\\s*Withdrawing`);
    const shown = await this.#device.app.followUps.filter({ hasText: withdrawing }).isVisible();
    if (shown && !(await this.#warned())) task.stop = 'taken';
    return task.text;
  }

  /** Runs a stopped or failed message again, unless it has been already. */
  async runAgain(): Promise<string | undefined> {
    const { tasks } = this.#agent;
    const ended = [...tasks.values()].filter(
      ({ repeats, runs, stop, rolledBack }) =>
        !repeats && !rolledBack && (stop || runs.some(({ state }) => state === 'failed')),
    );
    if (ended.length === 0) return undefined;
    const first = this.#random.pick(ended);
    const { text } = first;
    if (!(await this.knows(first.conversation))) return undefined;
    if (this.#conversations.find(({ id }) => id === first.conversation)!.deletedOn)
      return undefined;
    const conversation = await this.visit(first.conversation);
    const outcome = this.#device.app.page.locator(
      `hf-timeline-row:has([data-role=user]:has-text("${text}")) + hf-timeline-row hf-outcome-line`,
    );
    if (!(await outcome.first().isVisible())) return undefined;
    // The run may begin before the second tap, and must then count as the new task's.
    this.#begin(text, conversation, first);
    const others = [...tasks.keys()].filter((each) => each !== text);
    if (await this.#doubleTap('Run again', others)) return text;
    tasks.set(text, first);
    return undefined;
  }

  /** Presses Retry wherever the conversation on screen offers it. */
  async retry(): Promise<void> {
    await this.#device.app
      .button('Retry')
      .evaluateAll((buttons) => buttons.forEach((button) => (button as HTMLElement).click()));
  }

  async #awake(): Promise<void> {
    await this.#device.wake();
    const { page, composer } = this.#device.app;
    // A browser gets the app from the gateway, which may have died while the page loaded.
    const again = page.getByRole('button', { name: 'Try again' });
    await composer.or(again).waitFor(PATIENCE);
    if (await again.isVisible()) await again.click();
    await composer.waitFor(PATIENCE);
  }

  /** Whether the screen comes to show that the app has stored what was pressed. */
  async #taken(shown: () => boolean): Promise<boolean> {
    const { app } = this.#device;
    const seen = await app.page.waitForFunction(shown, undefined, { timeout: 1500 }).then(
      () => true,
      () => false,
    );
    return seen && !(await this.#warned());
  }

  #warned(): Promise<boolean> {
    return this.#device.app.page.locator('hf-banners [role=alert]').isVisible();
  }

  #hasty(): boolean {
    return this.#random.below(3) === 0;
  }

  async #doubleTap(control: Control, skip?: string[]): Promise<string | undefined> {
    const text = await doubleTap(this.#device.app.page, control, this.#random.below(301), skip);
    if (text) this.doubleTaps.push(control);
    return text;
  }

  /** Notes the replies that are arriving. None of that text may be erased later. */
  async #read(): Promise<void> {
    for (const shown of await this.#device.app.arriving.allTextContents()) {
      const [seen, text] = /Re (task-\d+)(?: 第\d🌍)*/u.exec(shown) ?? [];
      const task = this.#agent.tasks.get(text!);
      if (task && seen!.length > (task.seen?.length ?? 0)) task.seen = seen;
    }
  }

  #begin(text: string, conversation: Conversation, repeats?: Task): Task {
    const device = this.#device.kind;
    const sent = { conversation: conversation.id, device, sentAt: Date.now(), left: false };
    const task: Task = { text, ...sent, answers: [], runs: [], repeats };
    this.#agent.tasks.set(text, task);
    // A new task unarchives its conversation.
    conversation.edits.push({ device, field: 'archived', value: false, owed: false });
    return task;
  }

  async #choose(): Promise<Conversation> {
    const inUse = this.#conversations.filter(
      ({ sent, deletedOn }) => sent < TASKS_EACH && !deletedOn,
    );
    const chosen = inUse[this.#random.below(AT_ONCE)];
    if (chosen && (chosen.sent === 0 || (await this.knows(chosen.id)))) return chosen;
    const fresh = inUse.find(({ sent }) => sent === 0) ?? new Conversation();
    if (!inUse.includes(fresh)) this.#conversations.push(fresh);
    return fresh;
  }
}
