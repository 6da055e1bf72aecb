import { Component, effect, ElementRef, inject, input } from '@angular/core';

/** How long the text stays in the page, so that a screen reader has time to pick it up. */
const LINGER_MS = 1000;

interface Notifying {
  ariaNotify?(text: string): void;
}

/** Has a screen reader say each new text once, without leaving a second copy of it on the page. */
@Component({
  selector: 'hf-announcer',
  template: '',
  host: { class: 'visually-hidden', 'aria-live': 'polite' },
})
export class Announcer {
  readonly text = input.required<string>();

  constructor() {
    const host = inject<ElementRef<HTMLElement & Notifying>>(ElementRef).nativeElement;
    effect((onCleanup) => {
      if (!this.text()) return;
      if (host.ariaNotify) return host.ariaNotify(this.text());
      host.textContent = this.text();
      const timer = setTimeout(() => host.replaceChildren(), LINGER_MS);
      onCleanup(() => clearTimeout(timer));
    });
  }
}
