import {
  afterNextRender,
  booleanAttribute,
  input,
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
  /** False for content that is read from its start. */
  readonly enabled = input(true, { alias: 'hfFollowLatest', transform: booleanAttribute });
  /** The user has scrolled up to near the start. */
  readonly reachedStart = output();
  readonly following = signal(true);
  /** Whether the content is longer than the view. */
  readonly overflows = signal(false);

  readonly #scroller = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  #lastTop = 0;
  /** How far it could scroll when `#lastTop` was read. */
  #lastRange = 0;
  /** Whether a wheel or a finger has moved since the last scroll event. */
  #gestured = false;
  /** Whether the next growth comes from a tap that has unfolded something. */
  #unfolded = false;

  constructor() {
    const observer = new ResizeObserver(() => this.#onResize());
    afterNextRender(() =>
      [this.#scroller, ...this.#scroller.children].forEach((each) => observer.observe(each)),
    );
    inject(DestroyRef).onDestroy(() => observer.disconnect());
    // An Angular host listener would run change detection on every scroll.
    this.#scroller.addEventListener('scroll', () => this.#onScroll(), { passive: true });
    for (const type of ['wheel', 'touchmove'])
      this.#scroller.addEventListener(type, () => (this.#gestured = true), { passive: true });
    this.#scroller.addEventListener(
      'click',
      ({ target }) => {
        this.#unfolded = (target as Element).closest('[aria-expanded="false"]') !== null;
      },
      { capture: true },
    );
  }

  jump(): void {
    this.following.set(true);
    this.#scroller.scrollTop = this.enabled() ? this.#scroller.scrollHeight : 0;
    this.#lastTop = this.#scroller.scrollTop;
    this.#lastRange = this.#scroller.scrollHeight - this.#scroller.clientHeight;
  }

  /** Call this before adding rows above. A browser keeps the user's place only below the very top. */
  keepPlace(): void {
    this.following.set(false);
    this.#scroller.scrollTop ||= 1;
  }

  /** What the user has unfolded is read from its start, so the view does not run to its end. */
  #onResize(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (this.#unfolded && scrollHeight - clientHeight - scrollTop > NEAR_PX)
      this.following.set(false);
    this.#unfolded = false;
    this.overflows.set(scrollHeight > clientHeight);
    if (this.following() && this.enabled()) this.jump();
  }

  #onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const up = scrollTop < this.#lastTop;
    const range = scrollHeight - clientHeight;
    // The browser also scrolls up when the content shrinks, even if it has grown again since.
    const byUser = this.#gestured || range === this.#lastRange;
    [this.#lastTop, this.#lastRange, this.#gestured] = [scrollTop, range, false];
    const below = range - scrollTop;
    if (below < (up ? 2 : NEAR_PX)) this.following.set(true);
    else if (up && byUser) this.following.set(false);
    if (up && !this.following() && scrollTop < clientHeight) this.reachedStart.emit();
  }
}
