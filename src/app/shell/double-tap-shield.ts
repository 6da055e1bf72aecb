import { Directive, DOCUMENT, inject } from '@angular/core';

const SHIELD_MS = 500;
const SHIELD_PX = 56;

/**
 * Makes a double tap count once. A first tap often moves another control under the finger, so the
 * place is covered for a moment, and the second tap lands on nothing.
 */
@Directive({
  host: { '(document:click)': 'cover($event)', '(document:input)': 'uncover()' },
})
export class DoubleTapShield {
  readonly #document = inject(DOCUMENT);
  #shield?: HTMLElement;

  protected cover(click: MouseEvent): void {
    const fromPointer = click.detail > 0;
    const onControl = click
      .composedPath()
      .some((each) => each instanceof HTMLButtonElement || each instanceof HTMLAnchorElement);
    if (!fromPointer || !onControl) return;
    this.uncover();
    const shield = (this.#shield = this.#document.createElement('div'));
    Object.assign(shield.style, {
      position: 'fixed',
      zIndex: 2 ** 31 - 1,
      left: `${click.clientX - SHIELD_PX / 2}px`,
      top: `${click.clientY - SHIELD_PX / 2}px`,
      width: `${SHIELD_PX}px`,
      height: `${SHIELD_PX}px`,
    });
    // The shield does not take the focus, so the on-screen keyboard stays open.
    shield.addEventListener('mousedown', (event) => event.preventDefault());
    this.#document.body.append(shield);
    // Unlike a timer, an animation starts at the next frame, so a busy page cannot use up its time.
    shield.animate(null, SHIELD_MS).onfinish = () => shield.remove();
  }

  /** A user who has typed since is not in the middle of a double tap. */
  protected uncover(): void {
    this.#shield?.remove();
  }
}
