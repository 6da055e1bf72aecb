import { computed, DestroyRef, inject, Injectable, signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { startWith, Subject, switchMap } from 'rxjs';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database } from '../../storage/database';
import { MessageRepository } from '../../storage/message-repository';
import type { AgentReport, Message } from '../../storage/records';
import { Serial } from '../../storage/serial';
import { MESSAGES } from '../../storage/tables';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { Adapters } from '../engine/protocol-adapter';
import type { LiveConversation } from '../engine/task-view';
import { tasksIn } from '../engine/work-state';
import { ConversationHistory, isUnfetched } from './conversation-history';
import { timelineOf, type Timeline } from './timeline';

const PAGE = 20;
const IDLE: LiveConversation = { tasks: [] };

interface Window {
  readonly id: string;
  readonly messages: readonly Message[];
  /** Whether it starts at the first stored message. */
  readonly whole: boolean;
}

/** The part of one conversation that is on screen. It starts with the newest page, and grows upwards. */
@Injectable()
export class ConversationTimeline {
  readonly #messages = inject(MessageRepository);
  readonly #conversations = inject(ConversationRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #adapters = inject(Adapters);
  readonly #history = inject(ConversationHistory);
  readonly #queue = new Serial();
  readonly #window = signal<Window | undefined>(undefined);
  readonly #opened = new Subject<string>();
  readonly #live = toSignal(
    this.#opened.pipe(switchMap((id) => this.#coordinator.watch(id).pipe(startWith(IDLE)))),
    { initialValue: IDLE },
  );

  /** The conversation that has been loaded. */
  readonly id = computed(() => this.#window()?.id);

  /** Undefined for a conversation in which nothing has been sent yet. */
  readonly conversation = computed(() => this.#conversations.all().get(this.id() ?? ''));

  readonly timeline = computed((): Timeline => {
    const conversation = this.conversation();
    const messages = this.#window()?.messages ?? [];
    return conversation
      ? timelineOf(messages, this.#live(), this.#adapters.of(conversation).sharing)
      : { items: [], followUps: [] };
  });

  readonly hasEarlier = computed(
    () => this.#window()?.whole === false || Boolean(this.conversation()?.hasEarlier),
  );

  /** The server has the conversation, and this device has nothing of it to show yet. */
  readonly unfetched = computed(() => {
    const conversation = this.conversation();
    return (
      conversation !== undefined && isUnfetched(conversation) && !this.#window()?.messages.length
    );
  });

  /** What the agent last said of its settings, commands and usage. */
  readonly report = computed(
    (): AgentReport =>
      Object.assign(
        {},
        this.conversation()?.report,
        ...this.#live().tasks.map(({ report }) => report),
      ),
    {
      equal: (a, b) =>
        a.settings === b.settings && a.commands === b.commands && a.usage === b.usage,
    },
  );

  constructor() {
    const stopObserving = inject(Database).observe(MESSAGES.name, (ids) => this.#refresh(ids));
    inject(DestroyRef).onDestroy(stopObserving);
  }

  /** Shows a conversation's newest page. With `reach`, it goes back as far as that ordinal. */
  async open(id: string, reach = Infinity): Promise<void> {
    await this.#queue.run(async () => {
      this.#window.set(await this.#newest(id, PAGE, reach));
      this.#opened.next(id);
    });
    const onDevice = this.#window()?.messages.some(({ ordinal }) => ordinal === reach);
    if (reach === Infinity || onDevice || !this.conversation()?.listed) return;
    // Offline, what the device has is still worth showing.
    await this.#history.fetchBackTo(id, reach).catch(() => undefined);
    await this.#change(() => this.#newest(id, PAGE, reach), id);
  }

  /** Shows the page above the window. The server is asked where the stored messages end or have a hole. */
  async loadEarlier(): Promise<void> {
    const [conversation, window] = [this.conversation(), this.#window()];
    if (!conversation || !window) return;
    const { hasEarlier, lowestOrder = -Infinity } = conversation;
    const atHole = (window.messages[0]?.ordinal ?? 0) <= lowestOrder;
    const fetches = isUnfetched(conversation) || (hasEarlier && (window.whole || atHole));
    const fetching = fetches
      ? this.#adapters.of(conversation).loadEarlier(conversation)
      : undefined;
    await fetching?.catch((error: unknown) => (window.whole ? Promise.reject(error) : undefined));
    // A whole window has grown by itself with the write.
    if (!window.whole)
      await this.#change(({ id, messages }) => this.#newest(id, messages.length + PAGE));
  }

  /** The last `count` messages, and any above them as far as `reach` or the first pending one. */
  async #newest(id: string, count: number, reach = Infinity): Promise<Window> {
    const page = await this.#messages.page(id, count);
    const oldest = page[0]?.ordinal ?? 0;
    const waiting = tasksIn(this.#coordinator.now, id).flatMap(({ ordinal }) => ordinal || []);
    const from = Math.min(reach, ...waiting);
    const whole = page.length < count;
    return {
      id,
      whole,
      messages: whole || from >= oldest ? page : await this.#messages.from(id, from),
    };
  }

  /** A page from the server can be long, so a window grows by one page at most for each write. */
  #refresh(ids?: ReadonlySet<string>): Promise<void> {
    return this.#change(async (window) => {
      const { id, messages, whole } = window;
      if (ids && !ids.has(id)) return window;
      // The server's order may have moved the first message, so it is found by its id.
      const first = whole ? undefined : await this.#messages.outline(id, messages[0]?.id ?? '');
      return first
        ? { ...window, messages: await this.#messages.from(id, first.ordinal) }
        : this.#newest(id, messages.length + PAGE);
    });
  }

  /** Replaces the window in its turn. With `id`, only if that conversation is still the one shown. */
  #change(change: (window: Window) => Promise<Window>, id?: string): Promise<void> {
    return this.#queue.run(async () => {
      const window = this.#window();
      if (window && window.id === (id ?? window.id)) this.#window.set(await change(window));
    });
  }
}
