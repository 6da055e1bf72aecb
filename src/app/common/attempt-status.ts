import { Component, input } from '@angular/core';
import type { Attempt } from './attempt';

/** Says that a server is being waited for, with a way to stop waiting, and then what went wrong. */
@Component({
  selector: 'hf-attempt-status',
  template: `
    @if (attempt().busy()) {
      <div class="waiting">
        <span class="dot live"></span>
        <span class="hint" role="status" i18n>Waiting for the server…</span>
        <button type="button" class="button small quiet" (click)="attempt().cancel()" i18n>
          Cancel
        </button>
      </div>
    } @else if (attempt().problem()) {
      <p class="notice danger" role="alert">{{ attempt().problem() }}</p>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    .waiting {
      display: flex;
      align-items: center;
      gap: 10px;
      padding-inline-start: 3px;
    }
    .hint {
      flex: 1;
    }
    p {
      margin: 0;
    }
  `,
})
export class AttemptStatus {
  readonly attempt = input.required<Attempt>();
}
