import { Component, inject, input } from '@angular/core';
import type { QueuedMessage } from '../../../protocol/session-api';
import { titleOf } from '../../../protocol/title';
import { TaskControls } from '../../tasks/engine/task-controls';
import type { FollowUp } from '../../tasks/view/timeline-item';
import { StatusLine } from './status-line';

/** The messages that wait their turn: this device's, and those in the server's own queue. */
@Component({
  selector: 'hf-follow-ups',
  imports: [StatusLine],
  template: `
    <ul class="plain" aria-label="Queued" i18n-aria-label>
      @for (queued of remote(); track queued.id) {
        <li>
          <span class="hint" i18n>Queued</span
          ><span class="truncate" dir="auto">{{ summary(queued.content) }}</span>
        </li>
      }
      @for (own of local(); track own.message.id) {
        <li>
          <span class="hint" i18n>Queued</span>
          <span class="truncate" dir="auto">{{
            summary(own.message.text || own.message.attachments[0]?.name || '')
          }}</span>
          @if (own.task.stopping) {
            <span class="hint" i18n>Withdrawing…</span>
          } @else {
            <button class="button small quiet" (click)="controls.withdraw(own.task)" i18n>
              Withdraw
            </button>
          }
          @if (own.task.link.kind === 'refused' || own.task.link.kind === 'unconfirmed') {
            <hf-status-line [task]="own.task" />
          }
        </li>
      }
    </ul>
  `,
  styles: `
    ul {
      max-height: 25vh;
      overflow-y: auto;
      border: 1px dashed var(--hf-outline);
      border-radius: var(--hf-radius);
    }
    li {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      gap: 0 10px;
      min-height: 40px;
      padding-inline: 14px 4px;
      font-size: 0.875rem;
    }
    .truncate {
      flex: 1;
    }
    hf-status-line {
      width: 100%;
      padding: 0 10px 10px 0;
    }
  `,
})
export class FollowUps {
  readonly local = input.required<readonly FollowUp[]>();
  readonly remote = input.required<readonly QueuedMessage[]>();

  protected readonly controls = inject(TaskControls);
  protected readonly summary = titleOf;
}
