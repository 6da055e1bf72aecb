import {
  Component,
  computed,
  effect,
  inject,
  input,
  linkedSignal,
  signal,
  untracked,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { chevronExpandOutline, documentTextOutline } from 'ionicons/icons';
import type { ChangedFile } from '../../../protocol/changes-api';
import type { Hunk } from '../../../protocol/task-events';
import { revealedLine } from '../../chat/parts/revealed';
import { Attempt } from '../../common/attempt';
import { CodeView } from '../code/code-view';
import { PanelRoute } from '../panel-route';
import { describeWorkspaceProblem } from '../problem-words';
import { UndoButton } from '../undo/undo-button';
import { UndoHistory } from '../undo/undo-history';
import { ChangeSource, type Listed } from './change-source';
import { factsOf } from './change-words';
import { mayGoOn, stretchesOf, withGaps, type Gap } from './gaps';
import { ImageSide } from './image-side';

/** One changed file: what became of it, and its hunks or its pictures. */
@Component({
  selector: 'hf-file-change',
  imports: [CodeView, IonIcon, ImageSide, UndoButton],
  templateUrl: './file-change.html',
  styleUrl: './file-change.css',
})
export class FileChange {
  readonly file = input.required<ChangedFile>();
  readonly listed = input.required<Listed>();
  readonly split = input(false);
  /** Only git has the lines between the hunks. A tool's hunks may even overlap. */
  readonly fromGit = input(false);
  /** The task in which this file can be undone by itself. */
  readonly undoable = input<string>();

  readonly #source = inject(ChangeSource);
  readonly #history = inject(UndoHistory);
  readonly #context = signal<readonly Hunk[]>([]);
  /** The new side's number of lines, once a read has told it. */
  readonly #total = signal<number | undefined>(undefined);

  protected readonly route = inject(PanelRoute);
  protected readonly icons = { chevronExpandOutline, documentTextOutline };
  protected readonly loading = new Attempt(describeWorkspaceProblem);
  protected readonly path = computed(() => revealedLine(this.file().path));
  protected readonly facts = computed(() => {
    const undone = this.#history.undoneIn(this.listed().taskId).has(this.file().path);
    return [undone && $localize`Undone`, factsOf(this.file())].filter(Boolean).join(' · ');
  });
  protected readonly pages = linkedSignal(() => this.file().page);
  protected readonly hasMore = computed(() => {
    const { added, removed } = this.file();
    return this.pages() ? this.pages()?.next !== undefined : added + removed > 0;
  });
  protected readonly hasBothSides = computed(
    () => !['added', 'deleted'].includes(this.file().kind),
  );
  protected readonly canOpen = computed(() => {
    const { kind, content } = this.file();
    return this.route.canOpenPaths() && kind !== 'deleted' && content !== 'submodule';
  });
  protected readonly pieces = computed(() => {
    const hunks = this.pages()?.hunks ?? [];
    if (!this.fromGit() || !this.hasBothSides()) return hunks;
    const total = mayGoOn(hunks.at(-1)) && !this.hasMore() ? (this.#total() ?? Infinity) : 0;
    return withGaps([...hunks, ...this.#context()], total);
  });

  constructor() {
    effect(() => {
      if (!this.pages() && this.hasMore()) untracked(() => void this.loadPage());
    });
  }

  protected isGap(piece: Hunk | Gap): piece is Gap {
    return 'count' in piece;
  }

  /** Opens the file as it is now, at its first change. */
  protected open(): void {
    const [first] = this.pages()?.hunks ?? [];
    const line = first && first.new_start + first.lines.findIndex((each) => each[0] !== ' ');
    this.route.openPath({ path: this.file().path, line });
  }

  protected loadPage(): Promise<void> {
    return this.loading.run(async () => {
      const { hunks = [], next: cursor } = this.pages() ?? {};
      const page = await this.#source.hunks(this.listed(), this.file().path, cursor);
      this.pages.set({ hunks: [...hunks, ...page.hunks], next: page.next });
    });
  }

  protected reveal(gap: Gap, hasHunkBelow: boolean): Promise<void> {
    const { path } = this.file();
    return this.loading.run(async () => {
      for (const { count, ...start } of stretchesOf(gap, hasHunkBelow)) {
        const { lines, total } = await this.#source.lines(
          this.listed(),
          path,
          start.new_start,
          count,
        );
        this.#total.set(total);
        const hunk = { ...start, path, lines: lines.map((line) => ` ${line}`) };
        this.#context.update((all) => [...all, hunk]);
      }
    });
  }
}
