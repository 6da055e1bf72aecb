import type { LateAction, Message, Outcome } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { TaskView } from '../engine/task-view';

/** One row of a conversation. `key` stays the same from a reply's first delta to its stored form. */
export type TimelineItem =
  | { readonly kind: 'user'; readonly key: string; readonly message: Message }
  | {
      readonly kind: 'reply';
      readonly key: string;
      readonly parts: readonly ReplyPart[];
      /** The stored reply. Absent while it is arriving. */
      readonly message?: Message;
      /** Present while it is arriving. */
      readonly task?: TaskView;
    }
  /** The status line of unfinished work, under its message and what has arrived of its reply. */
  | { readonly kind: 'status'; readonly key: string; readonly task: TaskView }
  /** The line under a message that has no reply. `message.parts` holds the unfinished reply. */
  | {
      readonly kind: 'outcome';
      readonly key: string;
      readonly message: Message;
      readonly outcome: Outcome;
    }
  /** Ends a round in which something that the user did came too late. */
  | { readonly kind: 'late'; readonly key: string; readonly late: LateAction };

/** A follow-up that waits behind an unfinished task.  */
export interface FollowUp {
  readonly message: Message;
  readonly task: TaskView;
}
