import { computed, DestroyRef, inject, Injectable, signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { startWith, Subject, switchMap } from 'rxjs';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database } from '../../storage/database';
import { MessageRepository } from '../../storage/message-repository';
import type { Message } from '../../storage/records';
import { Serial } from '../../storage/serial';
import { MESSAGES } from '../../storage/tables';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { Adapters } from '../engine/protocol-adapter';
import type { LiveConversation } from '../engine/task-view';
import { timelineOf, type Timeline } from './timeline';

const PAGE = 20;
const IDLE: LiveConversation = { tasks: [] };

interface Window {
  readonly id: string;
  readonly messages: readonly Message[];
  /** The oldest ordinal that it covers. Absent when it starts at the first stored message. */
  readonly from?: number;
}

/** The part of one conversation that is on screen. It starts with the newest page, and grows upwards. */
@Injectable()
export class ConversationTimeline {
  readonly #messages = inject(MessageRepository);
  readonly #conversations = inject(ConversationRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #adapters = inject(Adapters);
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
    () => this.#window()?.from !== undefined || Boolean(this.conversation()?.hasEarlier),
  );

  constructor() {
    inject(DestroyRef).onDestroy(inject(Database).observe(MESSAGES.name, () => this.#refresh()));
  }

  /** Shows a conversation's newest page. With `reach`, it goes back as far as that ordinal. */
  open(id: string, reach = Infinity): Promise<void> {
    return this.#queue.run(async () => {
      const page = await this.#messages.page(id, PAGE);
      const oldest = page.length < PAGE ? undefined : page[0]?.ordinal;
      const waiting = [...this.#coordinator.work().tasks.values()].filter(
        ({ conversationId }) => conversationId === id,
      );
      const from =
        oldest === undefined
          ? undefined
          : Math.min(oldest, reach, ...waiting.map(({ ordinal }) => ordinal));
      this.#window.set({
        id,
        from,
        messages: from === oldest ? page : await this.#messages.from(id, from),
      });
      this.#opened.next(id);
    });
  }

  async loadEarlier(): Promise<void> {
    const conversation = this.conversation();
    if (this.#window()?.from === undefined) {
      if (conversation?.hasEarlier)
        await this.#adapters.of(conversation).sharing?.loadEarlier(conversation);
      return;
    }
    await this.#queue.run(async () => {
      const window = this.#window();
      if (window?.from === undefined) return;
      const page = await this.#messages.page(window.id, PAGE, window.from);
      const from = page.length < PAGE ? undefined : page[0]?.ordinal;
      this.#window.set({ id: window.id, from, messages: [...page, ...window.messages] });
    });
  }

  #refresh(): Promise<void> {
    return this.#queue.run(async () => {
      const window = this.#window();
      if (window)
        this.#window.set({
          ...window,
          messages: await this.#messages.from(window.id, window.from),
        });
    });
  }
}
