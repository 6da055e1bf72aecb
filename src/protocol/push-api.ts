import * as z from 'zod/mini';
import type { Ask } from './task-events.ts';

/** `GET /push`: the gateway's VAPID key, in base64url. */
export const PushKey = z.object({ public_key: z.string() });
export type PushKey = z.infer<typeof PushKey>;

/** The body of `PUT /push`, which is what a browser's `PushSubscription` gives as JSON. */
export interface PushAddress {
  readonly endpoint: string;
  readonly keys: { readonly p256dh: string; readonly auth: string };
}

/** News of a task. It is a hint: the conversation itself still comes from the gateway. */
export interface TaskPush {
  readonly type: 'completed' | 'failed' | 'ask';
  readonly conversation_id: string;
  readonly task_id: string;
  readonly request_id: string;
  /** The conversation's title. */
  readonly title: string;
  /** The start of the reply, the error or the question. */
  readonly text?: string;
  /** If the ask does not fit, it is `truncated` and has no options, so that it cannot be allowed unread. */
  readonly ask?: Omit<Ask, 'type'>;
}

/** What a push holds once it is decrypted. A `test` is sent only on `POST /push/test`. */
export type PushMessage = TaskPush | { readonly type: 'test' };
