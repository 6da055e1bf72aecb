import {
  afterRenderEffect,
  Component,
  computed,
  ElementRef,
  inject,
  input,
  signal,
  ViewEncapsulation,
} from '@angular/core';
import { titleOf } from '../../../protocol/title';
import { ComposerDraft } from '../../chat/composer/composer-draft';
import { loadExtra, renderers } from '../../markdown/extras';
import { isSubagent } from '../../storage/conversation-state';
import { isSamePlace, type LinePlace } from '../../storage/line-comment';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';
import type { Block, CodeLine } from './code-lines';
import { CommentEditor } from './comment-editor';
import { Segments, segmentsOf, type Segment } from './segments';

const QUOTED_CHARS = 200;

/** A line in one column. Side by side, an unchanged line has a twin in the old column. */
interface Cell {
  readonly line: CodeLine;
  readonly place: LinePlace;
  readonly twin: boolean;
}

/** Some lines of code in colour, each of which takes a comment. */
@Component({
  selector: 'hf-code-block',
  imports: [CommentEditor, Segments],
  templateUrl: './code-block.html',
  styleUrl: './code-block.css',
  // The segments are not made by a template, so scoped styles would not reach them.
  encapsulation: ViewEncapsulation.None,
  host: { dir: 'ltr', '[class.split]': 'split()', '(click)': 'onClick($event)' },
})
export class CodeBlock {
  readonly block = input.required<Block>();
  readonly path = input.required<string>();
  readonly split = input(false);
  readonly target = input<number>();

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  readonly #draft = inject(ComposerDraft);
  readonly #chat = inject(ConversationTimeline);
  readonly #highlighter = signal(renderers.code);
  readonly #segments = computed(() => {
    const language = /[^./]*$/.exec(this.path())?.[0].toLowerCase() ?? '';
    return segmentsOf(this.block(), (code) => this.#highlighter()?.(code, language));
  });

  /** The line whose comment has been begun, and may still be empty. */
  protected readonly editing = signal<LinePlace | undefined>(undefined);
  /** A sub-agent takes no messages. */
  protected readonly takesComments = computed(() => {
    const conversation = this.#chat.conversation();
    return !!conversation && !isSubagent(conversation);
  });
  protected readonly runs = computed(() =>
    this.block().map((run) => run.flatMap((line) => this.#cellsOf(line))),
  );

  constructor() {
    // If the colours cannot be loaded, as when offline, the plain lines stay.
    loadExtra('code').then(
      () => this.#highlighter.set(renderers.code),
      () => undefined,
    );
    afterRenderEffect(() => {
      if (this.target()) this.#host.querySelector('.target')?.scrollIntoView({ block: 'center' });
    });
  }

  protected segmentsIn(line: CodeLine): readonly Segment[] {
    return this.#segments().get(line) ?? [];
  }

  protected labelOf({ place }: Cell): string {
    return $localize`Comment on line ${place.line}:line:`;
  }

  protected hasEditor({ place, twin }: Cell): boolean {
    const open = [this.editing(), ...this.#draft.comments()];
    return !twin && open.some((each) => each && isSamePlace(each, place));
  }

  /** A line's number is a small target for a finger, so a tap on its code counts too. */
  protected onClick({ target }: Event): void {
    if (getSelection()?.isCollapsed === false) return;
    (target as Element).closest('code')?.parentElement?.querySelector('button')?.click();
  }

  #cellsOf(line: CodeLine): Cell[] {
    const place: LinePlace = {
      path: this.path(),
      side: line.kind === 'removed' ? 'old' : 'new',
      line: line.new ?? line.old ?? 0,
      code: titleOf(line.text, QUOTED_CHARS),
    };
    const twins = this.split() && line.kind === 'same' ? [true, false] : [false];
    return twins.map((twin) => ({ line, place, twin }));
  }
}
