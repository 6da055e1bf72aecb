import { computed, Directive, ElementRef, inject, input, signal } from '@angular/core';

/** Lets the browser skip an element while it is far from the screen, and says once it has come near. */
@Directive({
  selector: '[hfNearScreen]',
  exportAs: 'hfNearScreen',
  host: {
    style: 'display: block; content-visibility: auto',
    '[style.min-height.px]': 'reached() ? null : height()',
    '[style.contain-intrinsic-block-size]': "'auto ' + height() + 'px'",
    '(contentvisibilityautostatechange)': 'onDistanceChange($event)',
  },
})
export class NearScreen {
  /** The height that it is assumed to have until it has been rendered. */
  readonly height = input.required<number>({ alias: 'hfNearScreen' });
  /** It counts as near from the start. */
  readonly eager = input(false);

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  readonly #near = signal(false);

  readonly reached = computed(() => this.eager() || this.#near());

  protected onDistanceChange(event: Event): void {
    const { target, skipped } = event as ContentVisibilityAutoStateChangeEvent;
    if (target === this.#host && !skipped) this.#near.set(true);
  }
}
