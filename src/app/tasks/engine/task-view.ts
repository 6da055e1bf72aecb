import type { LateAction, Message, Outcome } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { LinkState } from '../../stream-host/host-state';
import type { StreamId } from '../../stream-host/journal-entry';

/** How far the server has got, as far as the app has heard. */
export type Progress =
  /** It has not left this device. */
  | 'unsent'
  /** It may have reached the server, which has not said so. */
  | 'unconfirmed'
  | 'accepted'
  /** The agent has started and produced nothing yet. */
  | 'typing'
  | 'streaming'
  /** The agent waits for an answer. */
  | 'asking'
  /** The agent waits for an approval that only the user's computer can give. */
  | 'asking_elsewhere'
  /** Over, and the result is being fetched or stored. */
  | 'finishing';

/** Unfinished work: a message sent from here, or a session's run that began elsewhere. */
export interface TaskView {
  readonly serverId: string;
  /** What `TaskControls` acts on. */
  readonly stream: StreamId;
  /** Where its asks are answered: the same, or its session's stream. */
  readonly askStream: StreamId;
  readonly progress: Progress;
  /** The connection. With `progress` it tells "not sent yet" from "may still be running". */
  readonly link: LinkState;
  /** Stop is stored, and the server has not confirmed it. */
  readonly stopping: boolean;
  readonly parts: readonly ReplyPart[];
  /** The start of the text was missed; the whole reply follows. */
  readonly partial: boolean;
}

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
