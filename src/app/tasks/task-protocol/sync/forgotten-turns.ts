import { inject, Injectable } from '@angular/core';
import { ConversationClient } from '../../../servers/conversation-client';
import { Database, sql, type Statement } from '../../../storage/database';
import { MessageRepository } from '../../../storage/message-repository';
import { replyId, type Conversation, type Message } from '../../../storage/records';
import { MESSAGES } from '../../../storage/tables';
import { ChatStreamExecutor } from '../../engine/chat-stream-executor';
import { textOf } from '../../reply/reply';
import { REPLY_STEP } from '../task-result';

/** Pairs each ended message with the desk's turns that have the same text. */
const TWINS = `SELECT own.id AS own, desk.id AS desk FROM messages desk JOIN messages own
  USING (conversation_id, role, text) WHERE conversation_id = ? AND desk.origin = 'desk'
  AND own.origin IS NOT 'desk' AND own.task_id NOT NULL
  AND own.id NOT IN (SELECT request_id FROM pending_tasks) ORDER BY own.ordinal, desk.ordinal`;

/** A message, with its reply if that is whole. */
interface Turn {
  readonly message: Message;
  readonly reply?: Message;
}

/**
 * A server that is restored from a backup forgets its latest turns. It then finds them again in the
 * agent's session, and takes them for the desk's. This joins each with the copy that the device kept.
 */
@Injectable({ providedIn: 'root' })
export class ForgottenTurns {
  readonly #db = inject(Database);
  readonly #client = inject(ConversationClient);
  readonly #messages = inject(MessageRepository);
  readonly #executor = inject(ChatStreamExecutor);
  /** The tasks that each epoch of a server is known to have, so that it is asked only once. */
  readonly #remembered = new Set<string>();

  async join({ id, serverId, listed }: Conversation): Promise<void> {
    for (const twins of await this.#db.query(sql(TWINS, id))) {
      const [ownId, deskId] = [String(twins['own']), String(twins['desk'])];
      const { taskId } = (await this.#messages.outline(id, ownId)) ?? {};
      const key = `${listed?.epoch} ${taskId}`;
      if (!taskId || this.#remembered.has(key)) continue;
      if (await this.#client.hasTask(serverId, taskId)) this.#remembered.add(key);
      else await this.#executor.run(() => this.#joinPair(id, ownId, deskId));
    }
  }

  async #joinPair(conversationId: string, ownId: string, deskId: string): Promise<void> {
    const own = await this.#turn(conversationId, ownId);
    const desk = await this.#turn(conversationId, deskId);
    if (own && desk?.message.origin === 'desk' && wordsOf(desk).startsWith(wordsOf(own)))
      await this.#db.write(joinStatements(own, desk.message));
  }

  async #turn(conversationId: string, id: string): Promise<Turn | undefined> {
    const message = await this.#messages.get(conversationId, id);
    return message && { message, reply: await this.#messages.get(conversationId, replyId(id)) };
  }
}

/** What the agent said. A replay may space it differently. */
function wordsOf({ message, reply }: Turn): string {
  return (reply?.text ?? textOf(message.parts)).replace(/\s/g, '');
}

/** The turn takes the server's new ids and place, and keeps its own files and reply. */
function joinStatements({ message, reply }: Turn, desk: Message): Statement[] {
  const { conversationId, id, ordinal, taskId } = desk;
  const { attachments, origin, createdAt } = message;
  const place = { id: replyId(id), ordinal: ordinal + REPLY_STEP, taskId };
  return [
    ...[message.id, replyId(message.id)].map((old) => MESSAGES.delete({ conversationId, id: old })),
    MESSAGES.update({ conversationId, id, attachments, origin, createdAt }),
    ...(reply ? [MESSAGES.insert({ ...reply, ...place })] : []),
  ];
}
