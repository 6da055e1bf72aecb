import { Component, computed, inject, input } from '@angular/core';
import type { Message, Outcome } from '../storage/records';
import { MessageActions } from './message-actions';
import { ReplyParts } from './reply-parts';
import { TraceId } from './trace-id';

function explain(code?: string): string | undefined {
  switch (code) {
    case 'interrupted':
      return $localize`The server stopped while this was running. It was not run again.`;
    case 'unknown_task':
      return $localize`The server no longer knows this task.`;
    case 'expired':
      return $localize`The server no longer has this reply.`;
    case 'too_large':
      return $localize`The message or a part of its reply was too large.`;
    default:
      return undefined;
  }
}

/** Says why a message has no reply, under the tools that did run. */
@Component({
  selector: 'hf-outcome-line',
  imports: [ReplyParts, TraceId],
  template: `
    @let ending = outcome();
    @if (message().parts.length) {
      <hf-reply-parts [parts]="message().parts" />
    }
    <div [class]="ending.kind === 'failed' ? 'notice danger' : 'hint button-row'">
      <strong>{{ headline() }}</strong>
      @if (ending.kind === 'failed') {
        @if (cause()) {
          <p class="cause">{{ cause() }}</p>
        }
        @if (ending.traceId) {
          <hf-trace-id [value]="ending.traceId" />
        }
      }
      @if (ending.kind === 'failed' || ending.kind === 'stopped') {
        <div>
          <button class="button small" (click)="actions.runAgain(message())" i18n>Run again</button>
        </div>
      }
    </div>
  `,
  styles:
    ':host { display: flex; flex-direction: column; gap: 10px; } strong { font-weight: 600; } .cause { white-space: pre-wrap; }',
})
export class OutcomeLine {
  readonly message = input.required<Message>();
  readonly outcome = input.required<Outcome>();

  protected readonly actions = inject(MessageActions);

  protected readonly headline = computed(() => {
    const words = {
      stopped: $localize`Stopped`,
      abandoned: $localize`Stopped listening; the task may still run`,
      discarded: $localize`Discarded here; the task may still run`,
      failed: $localize`Failed`,
    };
    return words[this.outcome().kind];
  });

  protected readonly cause = computed(() => {
    const outcome = this.outcome();
    return outcome.kind === 'failed' ? (explain(outcome.code) ?? outcome.error) : '';
  });
}
