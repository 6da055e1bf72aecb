import { Component, computed, ElementRef, inject, input, linkedSignal } from '@angular/core';
import { revealedLine } from '../../chat/parts/revealed';
import { Attempt } from '../../common/attempt';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';
import type { ChangedFile } from '../../../protocol/changes-api';
import { LINE_PX } from '../code/code-view';
import { NearScreen } from '../code/near-screen';
import type { Owner } from '../kept-reads';
import { PanelFrame } from '../panel-frame';
import { PanelRoute, WHOLE } from '../panel-route';
import { describeWorkspaceProblem } from '../problem-words';
import { Reading } from '../reading';
import { ReadingNotice } from '../reading-notice';
import { UndoButton } from '../undo/undo-button';
import { ChangeSource, type Listed } from './change-source';
import { caveatsOf, factsOf, summaryWords } from './change-words';
import { FileChange } from './file-change';

/** The list begins with this many files, so that the first hunks are not far below. */
const FIRST_FILES = 6;
/** A file's first page has at most this many lines. */
const PAGE_LINES = 400;

/** What a task or the whole conversation changed: a list of the files, and then each one's hunks. */
@Component({
  selector: 'hf-changes-view',
  imports: [FileChange, NearScreen, PanelFrame, ReadingNotice, UndoButton],
  templateUrl: './changes-view.html',
  styleUrl: './changes-view.css',
})
export class ChangesView {
  readonly owner = input.required<Owner>();
  /** A task's id, or `WHOLE`. */
  readonly subject = input.required<string>();
  readonly split = input(false);

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  readonly #source = inject(ChangeSource);
  readonly #chat = inject(ConversationTimeline);

  protected readonly route = inject(PanelRoute);
  protected readonly words = { heading: $localize`Changes`, factsOf, pathOf: revealedLine };
  protected readonly hasTask = computed(() => this.subject() !== WHOLE);
  protected readonly taskId = computed(() => (this.route.whole() ? undefined : this.subject()));
  protected readonly reading = new Reading(
    () => this.#source.list({ owner: this.owner(), taskId: this.taskId() }),
    () => {
      const { activity, result_rev, undo_rev } = this.#chat.conversation()?.listed ?? {};
      return [activity, result_rev, undo_rev].join();
    },
  );

  /** The same list may be read again, which must not reset what the user has opened. */
  readonly #first = computed(() => this.reading.value(), {
    equal: (a, b) => a?.version === b?.version && a?.summary.state === b?.summary.state,
  });
  protected readonly list = linkedSignal(this.#first);
  protected readonly listed = computed((): Listed => ({
    owner: this.owner(),
    taskId: this.taskId(),
    version: this.#first()?.version ?? '',
  }));
  protected readonly totals = computed(() => {
    const summary = this.list()?.summary;
    return summary?.state === 'ready' ? summary : undefined;
  });
  protected readonly detail = computed(() => {
    const totals = this.totals();
    const branch = this.#chat.conversation()?.listed?.worktree?.branch;
    return [totals && summaryWords(totals), branch].filter(Boolean).join(' · ');
  });
  protected readonly caveats = computed(() => {
    const summary = this.list()?.summary;
    return summary ? caveatsOf(summary) : [];
  });
  /** The task whose changes can be undone here. */
  protected readonly undoable = computed(() =>
    this.totals()?.source === 'git' && this.totals()?.files ? this.taskId() : undefined,
  );
  protected readonly paths = computed(() => this.list()?.files.map(({ path }) => path) ?? []);
  protected readonly namedFiles = linkedSignal({
    source: this.#first,
    computation: () => FIRST_FILES,
  });
  protected readonly paging = new Attempt(describeWorkspaceProblem);

  protected heightOf({ added, removed }: ChangedFile): number {
    return (Math.min(added + removed + 6, PAGE_LINES) + 2) * LINE_PX;
  }

  protected nameAll(): void {
    this.namedFiles.set(Infinity);
  }

  protected jumpTo(at: number): void {
    const section = this.#host.querySelectorAll('section')[at];
    section?.scrollIntoView();
    section?.focus({ preventScroll: true });
  }

  protected loadMore(from: number): Promise<void> {
    return this.paging.run(async () => {
      const { version, files, next } = await this.#source.moreFiles(this.listed(), from);
      const known = this.list();
      if (known?.version !== version) return this.reading.repeat();
      this.list.set({ ...known, files: [...known.files, ...files], next });
    });
  }
}
