import {
  Component,
  computed,
  effect,
  ElementRef,
  inject,
  input,
  output,
  signal,
  untracked,
  viewChild,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { addOutline, arrowUpOutline, cameraOutline, flashOutline, stop } from 'ionicons/icons';
import type { SettingValues } from '../../../protocol/agent-options';
import { LIMITS } from '../../../protocol/task-api';
import { describeProblem } from '../../common/problems';
import { FileDrop } from '../../desk/file-drop';
import { Servers } from '../../servers/servers';
import type { ConversationStart } from '../../storage/records';
import type { Attachment, SharedContent } from '../../stream-host/definitions';
import { Attachments, mediaTypeOf, refusalOf, type FileRefusal } from './attachments';
import { ChatStreamLauncher, MessageTooLong } from '../../tasks/engine/chat-stream-launcher';
import { AttachmentChip } from './attachment-chip';
import { ChatOptions } from './chat-options';
import { CommandMenu } from './commands/command-menu';
import { CommentList } from './comment-list';
import { ComposerDraft } from './composer-draft';
import { Inbox } from './inbox';
import type { Typing } from './paths/mentions';
import { PathMenu } from './paths/path-menu';
import { isOffered } from './settings/setting-values';
import { SettingsBar } from './settings/settings-bar';
import { Steering } from './steering';
import { UsageMeter } from './usage-meter';

function describeRefusal(refusal: FileRefusal, name: string): string {
  const words = {
    too_large: $localize`${name}:name: is larger than 25 MB.`,
    too_many: $localize`${name}:name: was left out: a message takes ${LIMITS.attachmentsPerMessage}:count: files.`,
    unsupported: $localize`This agent cannot take ${name}:name:.`,
    unreadable: $localize`${name}:name: could not be read or stored, or is larger than 25 MB.`,
  };
  return words[refusal];
}

/** Where a message is written. It clears only when the message is stored. */
@Component({
  selector: 'hf-composer',
  imports: [
    AttachmentChip,
    CommandMenu,
    CommentList,
    FileDrop,
    IonIcon,
    PathMenu,
    SettingsBar,
    UsageMeter,
  ],
  providers: [ChatOptions, Steering],
  templateUrl: './composer.html',
  styleUrl: './composer.css',
  host: { '[attr.data-conversation]': 'conversationId()', '(window:online)': 'options.retry()' },
})
export class Composer {
  readonly conversationId = input.required<string>();
  /** Where the message goes. */
  readonly start = input.required<ConversationStart>();
  /** False while `start` still belongs to the conversation that was open before. */
  readonly startLoaded = input(true);
  readonly stoppable = input(false);
  readonly stopped = output();

  protected readonly icons = { addOutline, arrowUpOutline, cameraOutline, flashOutline, stop };
  protected readonly touch = matchMedia('(pointer: coarse)').matches;
  protected readonly draft = inject(ComposerDraft);
  protected readonly options = inject(ChatOptions);
  protected readonly steering = inject(Steering);
  protected readonly problems = signal<readonly string[]>([]);
  /** How many sends, files and choices are being stored. */
  protected readonly storing = signal(0);
  protected readonly ready = computed(
    () => this.startLoaded() && this.draft.conversationId() === this.conversationId(),
  );
  protected readonly hasMessage = computed(
    () =>
      /\S/.test(this.draft.text()) ||
      this.draft.attachments().length + this.draft.comments().length > 0,
  );
  protected readonly caret = signal(0);
  protected readonly typing = computed(() => ({ text: this.draft.text(), caret: this.caret() }));
  /** The suggestions that are on screen. */
  protected readonly suggestions = computed(() =>
    [this.commandMenu(), this.pathMenu()]
      .map((menu) => menu?.suggestions())
      .find((each) => each?.list()),
  );
  protected readonly sendable = computed(
    () => this.ready() && this.storing() === 0 && this.hasMessage(),
  );
  /** The settings whose chosen value the agent no longer lists. Another never takes its place unasked. */
  protected readonly outdated = computed(() =>
    this.options.settings().filter((each) => this.options.values()?.[each.id] && !isOffered(each)),
  );

  private readonly box = viewChild.required<ElementRef<HTMLTextAreaElement>>('box');
  private readonly commandMenu = viewChild(CommandMenu);
  private readonly pathMenu = viewChild(PathMenu);
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #attachments = inject(Attachments);
  readonly #servers = inject(Servers);

  constructor() {
    effect(() => {
      if (!this.ready()) return;
      this.problems.set([]);
      if (!this.touch) this.box().nativeElement.focus();
    });
    // A file that one agent has refused may suit another.
    const agent = computed(() => [this.start().serverId, this.start().agent].join());
    effect(() => agent() && this.problems.set([]));
    // A `[value]` binding would miss a clear that comes in the same frame as the last key.
    effect(() => {
      const box = this.box().nativeElement;
      if (box.value !== this.draft.text()) box.value = this.draft.text();
    });
    const { shared } = inject(Inbox);
    effect(() => {
      const content = shared();
      if (!content || !this.ready()) return;
      shared.set(undefined);
      untracked(() => this.#receive(content));
    });
  }

  focus(): void {
    this.box().nativeElement.focus();
  }

  /** Enter sends on a device with a mouse. On a touch screen it adds a line, and Ctrl+Enter sends. */
  protected onKey(event: KeyboardEvent): void {
    const composing = event.isComposing || event.keyCode === 229;
    if (!composing) this.suggestions()?.onKey(event);
    const sends = event.ctrlKey || event.metaKey || (!this.touch && !event.shiftKey);
    if (event.key !== 'Enter' || composing || event.defaultPrevented || !sends) return;
    event.preventDefault();
    void this.send();
  }

  protected onInput({ value, selectionEnd }: HTMLTextAreaElement): void {
    this.draft.type(value);
    this.caret.set(selectionEnd);
  }

  protected onPaste(event: ClipboardEvent): void {
    const { files, types = [] } = event.clipboardData ?? {};
    // Text wins over files, because a spreadsheet also copies a picture of its cells.
    if (!files?.length || types.includes('text/plain')) return;
    event.preventDefault();
    void this.add([...files]);
  }

  protected onPick(picker: HTMLInputElement): void {
    void this.add([...(picker.files ?? [])]);
    picker.value = '';
  }

  protected async add(files: readonly File[]): Promise<void> {
    if (!this.ready()) return;
    const id = this.conversationId();
    this.problems.set([]);
    await this.#whileStoring(async () => {
      for (const file of files) {
        if (!this.#checkFile(file, this.draft.attachments().length)) continue;
        const stored = await this.#attachments.store(file).catch(() => undefined);
        if (id !== this.conversationId()) return;
        if (stored) this.draft.attach([...this.draft.attachments(), stored]);
        else this.#report(describeRefusal('unreadable', file.name));
      }
    });
  }

  protected remove(attachment: Attachment): void {
    this.draft.attach(this.draft.attachments().filter((each) => each !== attachment));
  }

  protected complete({ text, caret }: Typing): void {
    const box = this.box().nativeElement;
    box.value = text;
    box.setSelectionRange(caret, caret);
    this.onInput(box);
    box.focus();
  }

  protected async choose(values: SettingValues): Promise<void> {
    if (!this.ready()) return;
    this.problems.set([]);
    // Send waits for this, or a message could leave with the mode that was shown before.
    await this.#whileStoring(() => this.options.choose(values)).catch((error: unknown) =>
      this.#report(describeProblem(error)),
    );
  }

  /** With `steer`, the message goes to the running turn. Otherwise it waits for that to end. */
  protected async send(steer?: boolean): Promise<void> {
    if (!this.sendable()) return;
    // The agent may have been changed since the files were chosen.
    this.problems.set([]);
    if (!this.draft.attachments().every((file, count) => this.#checkFile(file, count))) return;
    const how = { steer, settings: this.options.values() };
    try {
      await this.#whileStoring(() => this.draft.submit((draft) => this.#launcher.send(draft, how)));
    } catch (error) {
      const tooLong = error instanceof MessageTooLong;
      this.#report(tooLong ? $localize`The message is longer than 1 MB.` : describeProblem(error));
    }
  }

  #receive({ text, attachments, refused }: SharedContent): void {
    this.problems.set(refused.map((name) => describeRefusal('unreadable', name)));
    if (text) this.draft.type([this.draft.text(), text].filter(Boolean).join('\n\n'));
    for (const file of attachments) {
      const others = this.draft.attachments().filter(({ id }) => id !== file.id);
      if (this.#checkFile(file, others.length))
        this.draft.attach([...others, { ...file, type: mediaTypeOf(file) }]);
    }
    this.box().nativeElement.focus();
  }

  #checkFile(file: Omit<Attachment, 'id'>, count: number): boolean {
    const refusal = refusalOf(file, count, this.#servers.get(this.start().serverId), this.start());
    if (refusal) this.#report(describeRefusal(refusal, file.name));
    return !refusal;
  }

  #report(problem: string): void {
    this.problems.update((all) => [...all, problem]);
  }

  async #whileStoring(work: () => Promise<void>): Promise<void> {
    this.storing.update((count) => count + 1);
    await work().finally(() => this.storing.update((count) => count - 1));
  }
}
