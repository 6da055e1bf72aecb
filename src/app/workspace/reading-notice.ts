import { Component, input } from '@angular/core';
import { describeWorkspaceProblem } from './problem-words';
import type { Reading } from './reading';

/** Says that a read is under way, or why it failed. It tries again when the network returns. */
@Component({
  selector: 'hf-reading-notice',
  template: `
    @let read = of();
    @if (read.error(); as error) {
      <div class="notice" role="status">
        <p>
          {{ describe(error) }}
          @if (read.value() !== undefined) {
            <span i18n>This is the copy from when you last opened it.</span>
          }
        </p>
        <div><button class="button small" (click)="read.repeat()" i18n>Retry</button></div>
      </div>
    } @else if (read.value() === undefined) {
      <p class="hint" role="status" i18n>Loading…</p>
    }
  `,
  styles: ':host { display: block; } :host > * { margin: 8px 12px; }',
  host: { '(window:online)': 'of().error() && of().repeat()' },
})
export class ReadingNotice {
  readonly of = input.required<Reading<unknown>>();

  protected readonly describe = describeWorkspaceProblem;
}
