import { Component, computed, inject, input, linkedSignal } from '@angular/core';
import { SearchTarget } from '../../conversations/search/search-target';
import { PlainText } from './plain-text';

/** Longer text waits behind "Show all", because a pasted log would bury the conversation. */
const SHOWN_CHARS = 5000;

/** What the user wrote, exactly as written. */
@Component({
  selector: 'hf-user-text',
  imports: [PlainText],
  template: `<hf-plain-text [text]="shown()" />
    @if (shown() !== text()) {
      <button class="button small" (click)="all.set(true)" i18n>Show all</button>
    }`,
  styles: 'button { align-self: flex-start; margin-top: 8px; border-color: currentcolor; }',
})
export class UserText {
  readonly text = input.required<string>();

  readonly #target = inject(SearchTarget);

  /** A search for words in the hidden part shows it. */
  protected readonly all = linkedSignal(() => {
    const hidden = this.text().slice(SHOWN_CHARS / 2);
    return this.#target.hit()?.words.some((word) => word.test(hidden)) ?? false;
  });
  protected readonly shown = computed(() =>
    this.all() ? this.text() : this.text().slice(0, SHOWN_CHARS),
  );
}
