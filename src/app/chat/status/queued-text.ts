import { Component, computed, input, signal } from '@angular/core';
import type { Attachment } from '../../stream-host/definitions';

/** A queued message: two lines of it, and all of it after a tap. */
@Component({
  selector: 'hf-queued-text',
  template: `
    <button class="disclosure" [attr.aria-expanded]="whole()" (click)="whole.set(!whole())">
      <span dir="auto" [textContent]="whole() ? content() : content().slice(0, 400)"></span>
    </button>
  `,
  styles: `
    button {
      display: flex;
      align-items: baseline;
      gap: 8px;
      width: 100%;
      padding: 8px 10px 0 0;
      border: 0;
      background: none;
      color: inherit;
      font: inherit;
      text-align: start;
      cursor: pointer;
    }
    span {
      flex: 1;
      white-space: pre-wrap;
      overflow-wrap: anywhere;
    }
    [aria-expanded='false'] span {
      display: -webkit-box;
      overflow: hidden;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
    }
  `,
})
export class QueuedText {
  readonly text = input.required<string>();
  readonly files = input<readonly Attachment[]>([]);

  protected readonly whole = signal(false);
  protected readonly content = computed(() =>
    [this.text(), ...this.files().map(({ name }) => name)].filter(Boolean).join('\n'),
  );
}
