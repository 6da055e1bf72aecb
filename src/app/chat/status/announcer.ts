import { Component, effect, ElementRef, inject, input } from '@angular/core';

/** Long enough for a screen reader to have taken the text. */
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
