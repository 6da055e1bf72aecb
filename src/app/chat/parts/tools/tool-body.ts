import { Component, computed, inject, input, signal } from '@angular/core';
import { takeUntilDestroyed, toObservable } from '@angular/core/rxjs-interop';
import { filter, forkJoin, merge, Subject, timer } from 'rxjs';
import { describeFetchProblem, isGone } from '../../../common/problems';
import { PathOpener } from '../../../markdown/paths';
import { Terminal } from '../../../markdown/terminal-text';
import type { ToolPart } from '../../../storage/reply-part';
import { oneAtATime } from '../../../tasks/engine/operators';
import { ToolBodies, type ToolOwner } from '../../../tasks/view/tool-bodies';
import { DiffView } from '../diff-view';
import { revealed, revealedLine } from '../revealed';
import { placesOf } from './tool-places';
import { ToolImage } from './tool-image';

/** A running tool's whole body is fetched again at most this often. */
const REFETCH_MS = 1000;

/** How the last fetch of the body went. */
type FetchState =
  | { readonly kind: 'loading' | 'loaded' | 'expired' }
  | { readonly kind: 'failed'; readonly problem: string };

/** What a tool was given and what came of it. A body that the server left out is fetched. */
@Component({
  selector: 'hf-tool-body',
  imports: [DiffView, ToolImage],
  templateUrl: './tool-body.html',
  styleUrl: './tool-body.css',
  host: { '(window:online)': "state().kind === 'failed' && retry()" },
})
export class ToolBody {
  readonly tool = input.required<ToolPart>();
  readonly owner = input.required<ToolOwner>();

  readonly #bodies = inject(ToolBodies);
  readonly #terminal = new Terminal();
  readonly #retries = new Subject<void>();
  readonly #fetched = signal<ToolPart | undefined>(undefined);

  protected readonly pathOf = revealedLine;
  protected readonly paths = inject(PathOpener, { optional: true });
  protected readonly places = computed(() =>
    this.paths?.canOpenPaths() ? placesOf(this.shown()) : [],
  );
  protected readonly state = signal<FetchState>({ kind: 'loading' });
  /** The tool with as much of its body as there is. After a failure, the tail is the newer output. */
  protected readonly shown = computed((): ToolPart => {
    const [tool, fetched] = [this.tool(), this.#fetched()];
    if (!tool.more || !fetched) return tool;
    const { outputTail } = tool;
    const stale = this.state().kind !== 'loaded' && outputTail !== undefined;
    return stale ? { ...fetched, output: undefined, outputTail } : fetched;
  });
  /** A command's output is read from its end, and a file from its start. */
  protected readonly fromEnd = computed(() => {
    const { category, status } = this.tool();
    return category === 'execute' || status !== 'done';
  });
  protected readonly shownInput = computed(() => revealed(this.shown().input ?? ''));
  protected readonly output = computed(() => {
    const { output, outputTail } = this.shown();
    return this.#terminal.show(output ?? outputTail ?? '');
  });
  protected readonly empty = computed(() => {
    const { more, input, diff, images, exitCode } = this.shown();
    return !more && !input && !this.output() && !diff?.length && !images?.length && exitCode !== 0;
  });

  constructor() {
    merge(toObservable(this.tool), this.#retries)
      .pipe(
        filter(() => this.tool().more === true),
        oneAtATime(() => forkJoin([this.#fetch(), timer(REFETCH_MS)])),
        takeUntilDestroyed(),
      )
      .subscribe();
  }

  protected retry(): void {
    this.state.set({ kind: 'loading' });
    this.#retries.next();
  }

  async #fetch(): Promise<void> {
    try {
      this.#fetched.set(await this.#bodies.load(this.owner(), this.tool()));
      this.state.set({ kind: 'loaded' });
    } catch (error) {
      const problem = describeFetchProblem(error);
      this.state.set(isGone(error) ? { kind: 'expired' } : { kind: 'failed', problem });
    }
  }
}
