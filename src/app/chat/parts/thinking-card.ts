import { Component, computed, input, model } from '@angular/core';
import { directionOf } from '../../markdown/direction';
import { plainTerminalText } from '../../markdown/terminal-text';
import { PlainText } from './plain-text';

/** An agent's reasoning. It is folded away, and costs nothing until it is opened. */
@Component({
  selector: 'hf-thinking-card',
  imports: [PlainText],
  template: `
    <details #card class="hint" [open]="open()" (toggle)="open.set(card.open)">
      <summary i18n>Thinking</summary>
      @if (open()) {
        <hf-plain-text [dir]="direction()" [text]="shown()" />
      }
    </details>
  `,
  styles: `
    summary {
      min-height: 32px;
    }
    hf-plain-text {
      padding-inline-start: 12px;
      border-inline-start: 2px solid var(--hf-border);
    }
  `,
})
export class ThinkingCard {
  readonly text = input.required<string>();
  readonly open = model(false);

  protected readonly shown = computed(() => plainTerminalText(this.text()));
  protected readonly direction = computed(() => directionOf(this.shown()) ?? 'ltr');
}
