import {
  Component,
  effect,
  ElementRef,
  inject,
  input,
  signal,
  ViewEncapsulation,
} from '@angular/core';
import { Dialogs } from '../common/dialogs';
import { describeFetchProblem } from '../common/problems';
import { RemotePictures } from '../common/remote-pictures';
import { Sharing } from '../common/sharing';
import { loadExtra } from './extras';
import { linkPaths, PathOpener, placeOfLink } from './paths';
import { StreamingRenderer } from './streaming-renderer';
import { Terminal } from './terminal-text';

const SLICE_MS = 4;
/** A backlog, as after a return to the app, is shown this much in a frame, or faster if it would take too long. */
const CATCH_UP_CHARS = 1000;
const CATCH_UP_FRAMES = 50;

/** Shows an agent's markdown, which is untrusted, while it arrives and once it is whole. */
@Component({
  selector: 'hf-markdown',
  template: '',
  styleUrls: ['./markdown.css', './maths.css'],
  // The content is not made by a template, so scoped styles would not reach it.
  encapsulation: ViewEncapsulation.None,
  host: { '(click)': 'onClick($event)' },
})
export class Markdown {
  /** The whole text so far. Appending to it is cheap; it may also be replaced. */
  readonly text = input.required<string>();

  /** Whether more text may follow. */
  readonly streaming = input(false);

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  readonly #sharing = inject(Sharing);
  readonly #pictures = inject(RemotePictures);
  readonly #dialogs = inject(Dialogs);
  readonly #paths = inject(PathOpener, { optional: true });
  readonly #renderer = new StreamingRenderer(
    this.#host,
    this.#paths?.canOpenPaths() ? linkPaths : undefined,
  );
  /** A reply can be a command's raw output, with colour codes and progress bars. */
  readonly #terminal = new Terminal();
  /** Incrementing this renders the same text again. */
  readonly #revision = signal(0);
  readonly #loading = new Set<string>();

  constructor() {
    let streamed = false;
    let shown = 0;
    effect((onCleanup) => {
      this.#revision();
      const text = this.#terminal.show(this.text());
      const limit = shown + Math.max(CATCH_UP_CHARS, Math.ceil(text.length / CATCH_UP_FRAMES));
      const isBehind = streamed && limit < text.length - this.#terminal.unsettled;
      shown = isBehind ? limit : text.length;
      if (isBehind) {
        this.#renderer.stream(text.slice(0, limit));
        const frame = requestAnimationFrame(() => this.#revision.update((n) => n + 1));
        onCleanup(() => cancelAnimationFrame(frame));
      } else if (this.streaming() || (streamed && this.#holdsSelection())) {
        streamed = true;
        this.#renderer.stream(text, this.#terminal.unsettled);
        // The final render may replace nodes, so it waits until the user's selection is gone.
        if (!this.streaming()) onCleanup(this.#whenDeselected());
      } else {
        streamed = false;
        onCleanup(this.#inSlices(this.#renderer.finish(text)));
      }
      this.#loadMissing();
    });
  }

  protected onClick(event: Event): void {
    const control = (event.target as Element).closest<HTMLElement>('button, a');
    const place = control && placeOfLink(control);
    if (place) {
      event.preventDefault();
      this.#paths?.openPath(place);
    } else if (control instanceof HTMLButtonElement) this.#onButton(control);
  }

  #onButton(button: HTMLButtonElement): void {
    const { source } = button.dataset;
    if (source) return void this.#loadPicture(button, source);
    // While a long code block streams it is split into pieces, which are copied together.
    const pieces = [...this.#host.querySelectorAll('.code')];
    const rest = pieces.slice(pieces.findIndex((piece) => piece.contains(button)));
    const last = rest.findIndex((piece) => !piece.classList.contains('continues'));
    const texts = rest.slice(0, last + 1).map(({ textContent }) => textContent);
    this.#sharing.copy(texts.join('').replace(/\n$/, ''));
  }

  async #loadPicture(button: HTMLButtonElement, source: string): Promise<void> {
    button.disabled = true;
    try {
      const src = await this.#pictures.urlOf(source);
      button.replaceWith(Object.assign(new Image(), { src, alt: button.dataset['alt'] }));
    } catch (error) {
      button.disabled = false;
      void this.#dialogs.toast(describeFetchProblem(error));
    }
  }

  /** Runs a few steps in each frame, so that finishing a long reply does not block the page. */
  #inSlices(steps: (() => void)[]): () => void {
    const slice = (): void => {
      const until = performance.now() + SLICE_MS;
      while (steps.length && performance.now() < until) steps.shift()?.();
      this.#loadMissing();
      if (steps.length) frame = requestAnimationFrame(slice);
    };
    let frame = steps.length && requestAnimationFrame(slice);
    return () => cancelAnimationFrame(frame);
  }

  #holdsSelection(): boolean {
    const selection = getSelection();
    return selection?.isCollapsed === false && selection.containsNode(this.#host, true);
  }

  #whenDeselected(): () => void {
    const check = (): unknown => this.#holdsSelection() || this.#revision.update((n) => n + 1);
    document.addEventListener('selectionchange', check);
    return () => document.removeEventListener('selectionchange', check);
  }

  #loadMissing(): void {
    for (const extra of this.#renderer.missing) {
      if (this.#loading.has(extra)) continue;
      this.#loading.add(extra);
      loadExtra(extra).then(
        () => this.#revision.update((n) => n + 1),
        // If it cannot be loaded, as when offline, the plain rendering stays.
        () => undefined,
      );
    }
  }
}
