/** A message or a reply that holds every word of a query. */
export interface Hit {
  readonly conversationId: string;
  /** The id of the message, or of its reply. The device and the server give the same one. */
  readonly key: string;
  /** The place of the message. A reply that is not stored by itself has its message's. */
  readonly ordinal: number;
  readonly inReply: boolean;
  /** The key of the reply's row that holds the words, if that is known. */
  readonly row?: string;
  readonly excerpt: string;
}
