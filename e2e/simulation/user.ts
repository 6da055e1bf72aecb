import { MessageActions } from '../../src/app/chat/message-actions.ts';
import { AppVisibility } from '../../src/app/lifecycle/app-visibility.ts';
import { Servers } from '../../src/app/servers/servers.ts';
import { MessageRepository } from '../../src/app/storage/message-repository.ts';
import { ChatStreamCoordinator } from '../../src/app/tasks/engine/chat-stream-coordinator.ts';
import { ChatStreamExecutor } from '../../src/app/tasks/engine/chat-stream-executor.ts';
import { ChatStreamLauncher } from '../../src/app/tasks/engine/chat-stream-launcher.ts';
import { TaskControls } from '../../src/app/tasks/engine/task-controls.ts';
import type { TaskView } from '../../src/app/tasks/engine/task-view.ts';
import { openAsks } from '../../src/app/tasks/reply/current-step.ts';
import { ConversationControls } from '../../src/app/tasks/view/conversation-controls.ts';
import { ConversationList } from '../../src/app/tasks/view/conversation-list.ts';
import { Undoing } from '../../src/app/workspace/undo/undoing.ts';
import { firstValueFrom } from 'rxjs';
import type { Chat, Errand, Stage } from './stage.ts';
import type { Device } from './world/device.ts';
import type { Dice } from './world/dice.ts';

const UNDO_TOAST_MS = 6000;

/** What a person does at one device, through the services that the screens call. */
export class User {
  constructor(
    readonly stage: Stage,
    readonly device: Device,
    readonly dice: Dice,
  ) {}

  async send(text: string, steer = false): Promise<void> {
    const { stage, device, dice } = this;
    const known = dice.chance(steer ? 1 : 0.7)
      ? this.#open(({ activity }) => !steer || activity !== 'idle')
      : undefined;
    const conversation: Chat = known ?? { id: `chat-of-${text}`, titles: new Map(), rollbacks: 0 };
    if (!known) stage.chats.push(conversation);
    this.show(conversation);
    const errand: Errand = { text, conversation, device, steer, wanted: 1, answers: [] };
    stage.errands.push(errand);
    const start = { serverId: device.get(Servers).all()[0].id };
    const draft = { conversationId: conversation.id, text, attachments: [], start };
    errand.requestId = await device.get(ChatStreamLauncher).send(draft, { steer });
  }

  async stop(): Promise<void> {
    const tasks = await this.#tasksIn(this.#open(({ activity }) => activity !== 'idle'));
    const task = this.dice.pick(tasks.filter(({ stopping }) => !stopping));
    if (!task) return;
    const { stops } = this.stage;
    stops.set(task.stream, stops.get(task.stream) ?? false);
    const isFollowUp = task !== tasks[0] && task.parts.length === 0;
    await this.#tap(() => this.device.get(TaskControls).stop(task, isFollowUp));
    if (this.#isSaved()) stops.set(task.stream, true);
  }

  async answer(chat = this.#open(({ activity }) => activity === 'asking')): Promise<void> {
    for (const task of await this.#tasksIn(chat)) {
      const [ask] = openAsks(task.parts);
      if (!ask) continue;
      const choice = this.dice.pick(['allow', 'deny'])!;
      const errand = this.stage.errands.find(({ text }) =>
        ask.questions[0].title.includes(` ${text} `),
      )!;
      if (errand.answers.some((other) => other !== choice))
        this.stage.world.reach('two answers to one ask differed');
      errand.answers.push(choice);
      await this.#tap(() =>
        this.device.get(TaskControls).answer(task, ask, [{ optionIds: [choice] }]),
      );
      if (this.#isSaved()) this.stage.answered.add(task.stream);
    }
  }

  async retry(chat = this.#open(({ activity }) => activity === 'needs_attention')): Promise<void> {
    for (const task of await this.#tasksIn(chat)) {
      if (task.link.kind === 'refused') await this.device.get(TaskControls).retry(task);
    }
  }

  async runAgain(): Promise<void> {
    const chat = this.#open();
    const messages = chat ? await this.device.get(MessageRepository).from(chat.id) : [];
    const message = this.dice.pick(messages.filter(({ outcome }) => outcome));
    const errand = this.stage.errands.find(({ text }) => text === message?.text);
    if (!message || errand?.wanted !== 1) return;
    errand.wanted++;
    await this.#tap(async () => this.device.get(MessageActions).runAgain(message));
  }

  async undo(): Promise<void> {
    const chat = this.#open();
    if (!chat) return;
    const conversation: any = this.#conversationOf(chat);
    const messages = this.stage.agent.editsFiles
      ? await this.device.get(MessageRepository).from(chat.id)
      : [];
    const { taskId } = this.dice.pick(messages.filter(({ role }) => role === 'assistant')) ?? {};
    if (taskId)
      await this.#tap(() => this.device.get(Undoing).run(conversation, { task_id: taskId }));
  }

  async rename(title: string): Promise<void> {
    const chat = this.#open();
    if (!chat) return;
    const { titles } = chat;
    if (titles.size > 0 && !titles.has(this.device))
      this.stage.world.reach('both devices renamed a conversation');
    titles.set(this.device, [...(titles.get(this.device) ?? []), title]);
    await this.device.get(ConversationControls).rename(this.#conversationOf(chat), title);
    chat.renamed = true;
  }

  /** It is hidden first, and erased unless the user takes it back. */
  async delete(): Promise<void> {
    const chat = this.#open();
    if (!chat) return;
    const [controls, conversation] = [
      this.device.get(ConversationControls),
      this.#conversationOf(chat),
    ];
    chat.deletion ??= 'tried';
    await controls.remove(conversation);
    await this.device.process.sleep(this.dice.span(500, UNDO_TOAST_MS));
    if (this.dice.chance(0.3)) return controls.restore(conversation);
    await controls.erase(conversation);
    // A message that was sent meanwhile has brought the conversation back.
    const isKept =
      this.device.all('SELECT 1 FROM conversations WHERE id = ? AND NOT deleted', chat.id).length >
      0;
    if (!isKept) chat.deletion = 'stored';
  }

  async look(): Promise<void> {
    this.#open();
  }

  show(chat: Chat): void {
    this.device.get(AppVisibility).conversationId.set(chat.id);
  }

  /** One in three taps is followed by a second, up to 300 ms later. */
  async #tap(press: () => Promise<unknown>): Promise<void> {
    if (!this.dice.chance(1 / 3)) return void (await press());
    this.stage.world.reach('a double tap');
    await Promise.all([press(), this.device.process.sleep(this.dice.below(300)).then(press)]);
  }

  /** An app that shows "Could not save" has promised nothing. */
  #isSaved(): boolean {
    return !this.device.get(ChatStreamExecutor).saveFailed();
  }

  /** Stays in the open conversation, or opens one of the list's newest. */
  #open(matches: (view: { activity: string }) => boolean = () => true): Chat | undefined {
    const views = this.device
      .get(ConversationList)
      .roots()
      .filter((view) => matches(view) && !view.conversation.gone);
    const shown = views.find(
      ({ conversation }) => conversation.id === this.device.get(AppVisibility).conversationId(),
    );
    const { id } =
      ((this.dice.chance(0.6) && shown) || this.dice.pick(views.slice(0, 3)))?.conversation ?? {};
    const chat = this.stage.chats.find((each) => each.id === id);
    if (chat) this.show(chat);
    return chat;
  }

  #conversationOf({ id }: Chat) {
    return this.device.get(ConversationList).byId().get(id)!.conversation;
  }

  /** The unfinished tasks on screen, after a moment in which the user reads it. */
  async #tasksIn(chat?: Chat): Promise<TaskView[]> {
    if (!chat) return [];
    await this.device.process.sleep(this.dice.span(50, 1500));
    const { tasks } = await firstValueFrom(this.device.get(ChatStreamCoordinator).watch(chat.id));
    return tasks.filter(({ progress }) => progress !== 'finishing');
  }
}
