import { Component, computed, inject, input } from '@angular/core';
import type { Message, Outcome } from '../../storage/records';
import { textOf } from '../../tasks/reply/reply';
import { outcomeCause, outcomeHeadline } from './ending-words';
import { MessageActions } from '../message-actions';
import { ReplyNotices } from '../parts/reply-notices';
import { ReplyParts } from '../parts/reply-parts';
import { TraceId } from './trace-id';

/** A reply that did not finish: what the agent had written, and why there is no more. */
@Component({
  selector: 'hf-outcome-line',
  imports: [ReplyNotices, ReplyParts, TraceId],
  template: `
    @let ending = outcome();
    @if (message().parts.length) {
      <hf-reply-notices [parts]="message().parts" />
      <hf-reply-parts [parts]="message().parts" />
    }
    <div [class]="ending.kind === 'failed' ? 'notice danger' : 'hint button-row'">
      <strong>{{ headline(ending) }}</strong>
      @if (ending.kind === 'failed') {
        <p class="cause">{{ cause() }}</p>
      }
      @if (hasText()) {
        <span i18n>The reply above is unfinished.</span>
      }
      @if (ending.kind === 'failed' && ending.traceId) {
        <hf-trace-id [value]="ending.traceId" />
      }
      <div class="button-row">
        @if (ending.kind === 'failed' || ending.kind === 'stopped') {
          <button class="button small" (click)="actions.runAgain(message())" i18n>Run again</button>
        }
        @if (hasText()) {
          <button class="button small quiet" (click)="actions.copyReply(message().parts)" i18n>
            Copy
          </button>
        }
      </div>
    </div>
  `,
  styles:
    ':host { display: flex; flex-direction: column; gap: 10px; } strong { font-weight: 600; } .cause { white-space: pre-wrap; }',
})
export class OutcomeLine {
  readonly message = input.required<Message>();
  readonly outcome = input.required<Outcome>();

  protected readonly actions = inject(MessageActions);
  protected readonly headline = outcomeHeadline;
  protected readonly cause = computed(() => outcomeCause(this.outcome()));
  protected readonly hasText = computed(() => /\S/.test(textOf(this.message().parts)));
}
