import { Component, computed, input, signal } from '@angular/core';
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

  protected readonly all = signal(false);
  protected readonly shown = computed(() =>
    this.all() ? this.text() : this.text().slice(0, SHOWN_CHARS),
  );
}
