/** Names the reply that a part belongs to. */
export interface ReplyRef {
  readonly conversationId: string;
  /** The reply's id, which is the same while it streams, once it is stored, and if it is unfinished. */
  readonly id: string;
}
