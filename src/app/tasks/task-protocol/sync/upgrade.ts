import { inject, Injectable } from '@angular/core';
import { HostStatus } from '../../../servers/host-status';
import { ConversationRepository } from '../../../storage/conversation-repository';
import { updateOf } from '../../../storage/conversation-state';
import { Database, sql, type Statement } from '../../../storage/database';
import type { Conversation } from '../../../storage/records';
import { SESSIONS } from '../../../storage/tables';
import { ChatStreamExecutor } from '../../engine/chat-stream-executor';
import { Adapters } from '../../engine/protocol-adapter';
import { tasksIn, type Work } from '../../engine/work-state';
import { withOffer } from './merge-rows';

const NO_SESSION = { sessionId: undefined, parentSessionId: undefined, phase: undefined };

/** Carries over the conversations that a device stored before its server kept them. */
@Injectable({ providedIn: 'root' })
export class Upgrade {
  readonly #db = inject(Database);
  readonly #status = inject(HostStatus);
  readonly #adapters = inject(Adapters);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);

  /** The conversations that can be carried over now. */
  ready(serverId: string, work: Work): Conversation[] {
    return this.#conversations.ofServer(serverId).filter((conversation) => {
      const { protocol, remoteId, sessionId, deleted } = conversation;
      if (deleted) return false;
      if (protocol === 'task') return remoteId === undefined;
      // Only the list can tell which conversation a session is.
      return (
        (remoteId !== undefined || sessionId === undefined) && this.#isAtRest(conversation, work)
      );
    });
  }

  carryOver(serverId: string): Promise<void> {
    return this.#executor.run(async (work) => {
      const ready = this.ready(serverId, work);
      const streams = ready.map((conversation) => this.#adapters.streamOf(conversation, work));
      await this.#db.write(ready.flatMap(carryOverStatements));
      work.remove((each) => streams.some((stream) => stream === each));
    });
  }

  /** Whether it has no pending row, owes no Stop or answer, and shows no run. */
  #isAtRest(conversation: Conversation, work: Work): boolean {
    if (tasksIn(work, conversation.id).length > 0) return false;
    const stream = this.#adapters.streamOf(conversation, work);
    if (!stream) return true;
    const run = this.#adapters.of(stream).sharing?.viewOf(stream, this.#status.state()).run;
    return !run && !stream.stop && stream.answers.length === 0;
  }
}

/** Its messages already have their request ids, so the server's tasks will match them. */
function carryOverStatements(before: Conversation): Statement[] {
  const { id, serverId, sessionId, remoteId } = before;
  const linked = remoteId === undefined ? withOffer(before, id) : before;
  const statements = updateOf(before, { ...linked, ...NO_SESSION, protocol: 'task' });
  if (sessionId === undefined) return statements;
  return [
    ...statements,
    sql('UPDATE messages SET remote_id = NULL WHERE conversation_id = ?', id),
    SESSIONS.delete({ serverId, sessionId }),
  ];
}
