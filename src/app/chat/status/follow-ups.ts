import { Component, inject, input } from '@angular/core';
import type { QueuedMessage } from '../../../protocol/session-api';
import { TaskControls } from '../../tasks/engine/task-controls';
import type { FollowUp } from '../../tasks/view/timeline-item';
import { QueueEditor } from './queue-editor';
import { QueuedText } from './queued-text';
import { StatusLine } from './status-line';

/** The messages that wait their turn: this device's, and those in the server's own queue. */
@Component({
  selector: 'hf-follow-ups',
  imports: [QueuedText, StatusLine],
  template: `
    <ul class="plain" aria-label="Queued" i18n-aria-label>
      @for (queued of remote(); track queued.id) {
        <li>
          <hf-queued-text [text]="queued.content" />
          <span class="hint" i18n>Queued</span>
        </li>
      }
      @for (own of local(); track own.message.id) {
        <li>
          <hf-queued-text [text]="own.message.text" [files]="own.message.attachments" />
          @if (!own.task.stopping) {
            <span class="hint" i18n>Queued</span>
            <button class="button small quiet" (click)="editor.edit(own)" i18n>Edit</button>
            <button class="button small quiet" (click)="controls.withdraw(own.task)" i18n>
              Withdraw
            </button>
          } @else if (editor.awaited().includes(own.message.id)) {
            <span class="hint" role="status" i18n
              >You can edit it as soon as the server confirms that it has not started.</span
            >
          } @else {
            <span class="hint" role="status" i18n>Withdrawing…</span>
          }
          @let link = own.task.link;
          @if ((link.kind === 'refused' && !link.retrying) || link.kind === 'unconfirmed') {
            <hf-status-line [task]="own.task" />
          }
        </li>
      }
    </ul>
  `,
  styles: `
    ul {
      max-height: 30vh;
      overflow-y: auto;
      border: 1px dashed var(--hf-outline);
      border-radius: var(--hf-radius);
    }
    li {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      justify-content: flex-end;
      padding: 2px 4px 2px 14px;
      font-size: 0.875rem;
    }
    li + li {
      border-top: 1px solid var(--hf-border);
    }
    .hint {
      flex: 1;
      padding-block: 4px;
    }
    hf-queued-text,
    hf-status-line {
      width: 100%;
    }
    hf-status-line {
      padding: 0 10px 10px 0;
    }
  `,
})
export class FollowUps {
  readonly local = input.required<readonly FollowUp[]>();
  readonly remote = input.required<readonly QueuedMessage[]>();

  protected readonly controls = inject(TaskControls);
  protected readonly editor = inject(QueueEditor);
}
