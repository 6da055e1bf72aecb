import { inject, Injectable } from '@angular/core';
import type { AskPart, Choice } from '../storage/reply-part';
import { sessionOf } from '../stream-host/journal-entry';
import { STREAM_HOST } from '../stream-host/stream-host';
import { answerOf } from './answers';
import { ChatStreamExecutor } from './chat-stream-executor';
import { sessionKey } from './ledger';
import type { TaskView } from './task-view';

type Target = Pick<TaskView, 'serverId' | 'stream'>;

/** What the user can do about unfinished work. A Stop or an answer is stored before it is sent. */
@Injectable({ providedIn: 'root' })
export class TaskControls {
  readonly #host = inject(STREAM_HOST);
  readonly #executor = inject(ChatStreamExecutor);

  async stop({ serverId, stream }: Target): Promise<void> {
    let executionId: string | undefined;
    await this.#executor.commit((ledger) => {
      executionId = ledger.sessions.get(sessionKey(serverId, sessionOf(stream) ?? NaN))?.run
        ?.executionId;
      ledger.apply(serverId, { stream, kind: 'stop', executionId });
    });
    await this.#host.stop({ serverId, stream, executionId });
  }

  async answer(
    { serverId, askStream: stream }: TaskView,
    ask: AskPart,
    choices: readonly Choice[],
  ): Promise<void> {
    const answer = answerOf(ask, choices, sessionOf(stream));
    await this.#executor.commit((ledger) =>
      ledger.apply(serverId, { stream, kind: 'answer', ...answer }),
    );
    await this.#host.answer({ serverId, stream, answer });
  }

  /** Attaches again now, with the same request id. */
  retry({ serverId, stream: requestId }: Target): Promise<void> {
    return this.#host.retry({ serverId, requestId });
  }

  /** Sends an unconfirmed message again, on the user's word that it did not arrive. */
  resend({ serverId, stream: requestId }: Target): Promise<void> {
    return this.#host.resend({ serverId, requestId });
  }

  /** Gives up on a message that was refused or is unconfirmed. */
  async discard({ serverId, stream: requestId }: Target): Promise<void> {
    await this.#executor.commit(({ tasks }) => {
      const task = tasks.get(requestId);
      if (task) tasks.set(requestId, { ending: { kind: 'discarded' }, ...task });
    });
    await this.#host.discard({ serverId, requestId });
  }
}
