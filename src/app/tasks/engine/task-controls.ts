import { inject, Injectable } from '@angular/core';
import type { AskPart, Choice } from '../../storage/reply-part';
import { sessionOf } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { answerOf } from '../reply/answers';
import { ChatStreamExecutor } from './chat-stream-executor';
import type { LiveTask } from '../task-protocol/fold-task';
import { sessionKey, type WorkState } from './work-state';
import type { TaskView } from './task-view';

type Target = Pick<TaskView, 'serverId' | 'stream'>;

function change({ tasks }: WorkState, requestId: string, changes: Partial<LiveTask>): void {
  const task = tasks.get(requestId);
  if (task && !task.ending) tasks.set(requestId, { ...task, ...changes });
}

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

  /** Stops a follow-up that has not started, as far as this device knows. */
  async withdraw(target: Target): Promise<void> {
    await Promise.all([
      this.#executor.run(async (ledger) => change(ledger, target.stream, { withdrawn: true })),
      this.stop(target),
    ]);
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
  async retry({ serverId, stream: requestId }: Target): Promise<void> {
    await this.#executor.commit((ledger) => change(ledger, requestId, { refusal: undefined }));
    await this.#host.retry({ serverId, requestId });
  }

  /** Sends an unconfirmed message again, on the user's word that it did not arrive. */
  resend({ serverId, stream: requestId }: Target): Promise<void> {
    return this.#host.resend({ serverId, requestId });
  }

  /** Gives up on a message that was refused or is unconfirmed. */
  async discard({ serverId, stream: requestId }: Target): Promise<void> {
    await this.#executor.commit((ledger) =>
      change(ledger, requestId, { ending: { kind: 'discarded' } }),
    );
    await this.#host.discard({ serverId, requestId });
  }
}
