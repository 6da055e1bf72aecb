import { computed, DestroyRef, effect, inject, Injectable, signal, untracked } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { fromEvent } from 'rxjs';
import { DraftRepository } from '../../storage/draft-repository';
import {
  isSamePlace,
  withComments,
  type LineComment,
  type LinePlace,
} from '../../storage/line-comment';
import type { DraftStart } from '../../storage/records';
import type { Draft } from '../../storage/tables';
import type { Attachment } from '../../stream-host/definitions';
import { AppVisibility } from '../../lifecycle/app-visibility';

/** Each save is flushed to disk, so a run of keystrokes is saved as one. */
const PAUSE_MS = 300;

type Content = Pick<Draft, 'text' | 'attachments' | 'comments'>;

/** What is in the composer, kept for each conversation. */
@Injectable()
export class ComposerDraft {
  readonly text = signal('');
  readonly attachments = signal<readonly Attachment[]>([]);
  readonly comments = signal<readonly LineComment[]>([]);
  readonly isEmpty = computed(
    () => !this.text() && this.attachments().length + this.comments().length === 0,
  );
  /** Where the message will go, if its conversation has not begun. */
  readonly start = signal<DraftStart>({ serverId: '' });
  /** The conversation whose draft has been loaded. */
  readonly conversationId = signal<string | undefined>(undefined);

  readonly #drafts = inject(DraftRepository);
  #opening?: string;
  /** The save that is under way. */
  #saving?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;

  constructor() {
    const { foreground } = inject(AppVisibility);
    effect(() => foreground() || untracked(() => void this.flush()));
    inject(DestroyRef).onDestroy(() => void this.flush());
    fromEvent(window, 'pagehide')
      .pipe(takeUntilDestroyed())
      .subscribe(() => {
        const draft = (this.#timer !== undefined || this.#saving) && this.#current();
        if (draft) this.#drafts.setAside(draft);
      });
  }

  /** Loads a conversation's draft. A new chat with no draft starts from `suggested`. */
  async open(conversationId: string, suggested: DraftStart): Promise<void> {
    void this.flush();
    this.#opening = conversationId;
    this.conversationId.set(undefined);
    const stored = await this.#drafts.get(conversationId);
    if (this.#opening !== conversationId) return;
    this.text.set(stored?.text ?? '');
    this.attachments.set(stored?.attachments ?? []);
    this.comments.set(stored?.comments ?? []);
    this.start.set(stored?.start ?? suggested);
    this.conversationId.set(conversationId);
  }

  choose(start: DraftStart): void {
    this.start.set(start);
    this.#saveAfter(0);
  }

  type(text: string): void {
    this.text.set(text);
    this.#saveAfter(PAUSE_MS);
  }

  attach(attachments: readonly Attachment[]): void {
    this.attachments.set(attachments);
    this.#saveAfter(0);
  }

  /** Sets the comment on a line. A blank one is removed. */
  comment(place: LinePlace, text: string): void {
    const others = this.comments().filter((each) => !isSamePlace(each, place));
    this.comments.set(/\S/.test(text) ? [...others, { ...place, text }] : others);
    this.#saveAfter(PAUSE_MS);
  }

  /** Empties the composer, and returns what it held. */
  take(): Content {
    const content = this.#content();
    this.text.set('');
    this.comments.set([]);
    this.attach([]);
    return content;
  }

  /** Passes the draft to `send`, with its comments in the text. What was sent is cleared only after `send` succeeds. */
  async submit(send: (draft: Draft) => Promise<unknown>): Promise<void> {
    const draft = this.#current();
    if (!draft) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      const typed = draft.text.trimEnd().replace(/^\s*\n/, '');
      await send({ ...draft, text: withComments(typed, draft.comments) });
      if (this.conversationId() !== draft.conversationId) return;
      this.text.update((text) =>
        text.startsWith(draft.text) ? text.slice(draft.text.length) : text,
      );
      this.attachments.update((all) => all.filter((each) => !draft.attachments.includes(each)));
      this.comments.update((all) => all.filter((each) => !draft.comments?.includes(each)));
    } finally {
      if (!this.isEmpty()) this.#saveAfter(PAUSE_MS);
    }
  }

  /** Stores what is waiting for a pause in the typing, and resolves once that is done. */
  async flush(): Promise<void> {
    const draft = this.#timer === undefined ? undefined : this.#current();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // A failed save is only logged: the draft is still on screen, and Send reports a full disk.
    const saving = draft ? this.#drafts.save(draft).catch(console.error) : this.#saving;
    this.#saving = saving;
    await saving;
    if (this.#saving === saving) this.#saving = undefined;
  }

  #current(): Draft | undefined {
    const conversationId = this.conversationId();
    return conversationId ? { ...this.#content(), conversationId, start: this.start() } : undefined;
  }

  #content(): Content {
    return { text: this.text(), attachments: this.attachments(), comments: this.comments() };
  }

  #saveAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.flush(), ms);
  }
}
