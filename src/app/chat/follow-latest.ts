import {
  afterNextRender,
  DestroyRef,
  Directive,
  ElementRef,
  inject,
  output,
  signal,
} from '@angular/core';

const NEAR_PX = 48;

/** Keeps a scroller at its end while its content grows, until the user scrolls up. */
@Directive({ selector: '[hfFollowLatest]', exportAs: 'hfFollowLatest' })
export class FollowLatest {
  /** The user has scrolled up to near the start. */
  readonly reachedStart = output();
  readonly following = signal(true);

  readonly #scroller = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  #lastTop = 0;

  constructor() {
    const observer = new ResizeObserver(() => this.following() && this.jump());
    afterNextRender(() =>
      [this.#scroller, ...this.#scroller.children].forEach((each) => observer.observe(each)),
    );
    inject(DestroyRef).onDestroy(() => observer.disconnect());
    // An Angular host listener would run change detection on every scroll.
    this.#scroller.addEventListener('scroll', () => this.#onScroll(), { passive: true });
  }

  jump(): void {
    this.following.set(true);
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
  }

  /** Call this before adding rows above. A browser keeps the user's place only below the very top. */
  keepPlace(): void {
    this.following.set(false);
    this.#scroller.scrollTop ||= 1;
  }

  #onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const up = scrollTop < this.#lastTop;
    this.#lastTop = scrollTop;
    const below = scrollHeight - scrollTop - clientHeight;
    if (below < (up ? 2 : NEAR_PX)) this.following.set(true);
    else if (up) this.following.set(false);
    if (up && !this.following() && scrollTop < clientHeight) this.reachedStart.emit();
  }
}
