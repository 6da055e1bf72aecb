import { Component, computed, inject, input } from '@angular/core';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Message, Outcome } from '../../storage/records';
import { changesIn, textOf } from '../../tasks/reply/reply';
import { ChangesLine } from '../../workspace/changes/changes-line';
import { isWithdrawn, neverRan, outcomeCause, outcomeHeadline } from './ending-words';
import { MessageActions } from '../message-actions';
import { ReplyNotices } from '../parts/reply-notices';
import { ReplyParts } from '../parts/reply-parts';
import { TraceId } from './trace-id';

/** A reply that did not finish: what the agent had written, and why there is no more. */
@Component({
  selector: 'hf-outcome-line',
  imports: [ChangesLine, ReplyNotices, ReplyParts, TraceId],
  templateUrl: './outcome-line.html',
  styles:
    ':host { display: flex; flex-direction: column; gap: 10px; } strong { font-weight: 600; } .cause { white-space: pre-wrap; } .withdrawn { justify-content: flex-end; gap: 0; margin-top: -12px; } .withdrawn strong { font-weight: 400; }',
})
export class OutcomeLine {
  readonly message = input.required<Message>();
  readonly outcome = input.required<Outcome>();
  /** Whether this is the last row. Only the last task can be continued. */
  readonly last = input(false);

  readonly #conversations = inject(ConversationRepository);
  protected readonly actions = inject(MessageActions);
  protected readonly headline = outcomeHeadline;
  protected readonly isWithdrawn = isWithdrawn;
  protected readonly neverRan = neverRan;
  protected readonly cause = computed(() => outcomeCause(this.outcome()));
  protected readonly hasText = computed(() => /\S/.test(textOf(this.message().parts)));
  protected readonly changes = computed(() => changesIn(this.message().parts));
  protected readonly code = computed(() => {
    const outcome = this.outcome();
    return outcome.kind === 'failed' ? outcome.code : undefined;
  });
  /** A sub-agent takes no messages, and a deleted conversation runs none. */
  readonly #takesMessages = computed(() => {
    const conversation = this.#conversations.all().get(this.message().conversationId);
    return (
      conversation !== undefined && !conversation.gone && conversation.remoteParent === undefined
    );
  });
  protected readonly continuable = computed(
    () => this.#takesMessages() && this.last() && this.code() === 'interrupted',
  );
  protected readonly repeatable = computed(
    () =>
      this.#takesMessages() &&
      this.message().origin !== 'agent' &&
      ['failed', 'stopped'].includes(this.outcome().kind),
  );
  protected readonly hasButtons = computed(
    () => this.continuable() || this.repeatable() || this.hasText(),
  );
  protected readonly toneClass = computed(() => {
    if (isWithdrawn(this.outcome())) return 'hint button-row withdrawn';
    if (neverRan(this.outcome())) return 'notice';
    return this.outcome().kind === 'failed' ? 'notice danger' : 'hint button-row';
  });
}
