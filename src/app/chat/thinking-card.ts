import { Component, input, signal } from '@angular/core';

/** An agent's reasoning. It is folded away, and costs nothing until it is opened. */
@Component({
  selector: 'hf-thinking-card',
  template: `
    <details #card class="hint" (toggle)="open.set(card.open)">
      <summary i18n>Thinking</summary>
      @if (open()) {
        <p>{{ text() }}</p>
      }
    </details>
  `,
  styles: `
    summary {
      min-height: 32px;
    }
    p {
      margin: 0;
      padding-inline-start: 12px;
      border-inline-start: 2px solid var(--hf-border);
      white-space: pre-wrap;
      overflow-wrap: anywhere;
    }
  `,
})
export class ThinkingCard {
  readonly text = input.required<string>();
  protected readonly open = signal(false);
}
