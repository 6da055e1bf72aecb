import { inject, Injectable } from '@angular/core';
import { v4 as uuid } from 'uuid';
import { Database } from '../../storage/database';
import type { Conversation } from '../../storage/records';
import type { AskPart, Choice } from '../../storage/reply-part';
import { PENDING_TASKS } from '../../storage/tables';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ChatStreamExecutor, type WorkTurn } from './chat-stream-executor';
import { Dispatcher } from './dispatcher';
import { Adapters } from './protocol-adapter';
import type { TaskView } from './task-view';
import { streamKey, type LiveTask } from './work-state';

type Target = Pick<TaskView, 'serverId' | 'stream'>;
type TaskChanges = Partial<Pick<LiveTask, 'withdrawn' | 'refusal' | 'ending'>>;

function changeTask(work: WorkTurn, requestId: string, changes: TaskChanges): void {
  const task = work.tasks.get(requestId);
  if (task && !task.ending) work.apply({ tasks: [{ ...task, ...changes }] });
}

/** What the user can do about unfinished work. A Stop or an answer is stored before it is sent. */
@Injectable({ providedIn: 'root' })
export class TaskControls {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #adapters = inject(Adapters);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);

  /** `withdrawn` is for a follow-up that has not started, as far as this device knows. */
  stop({ serverId, stream }: Target, withdrawn = false): Promise<void> {
    return this.#executor.run(async (work) => {
      if (withdrawn) changeTask(work, stream, { withdrawn });
      work.fold(serverId, { stream, kind: 'stop' });
      await this.#storeStop(work, stream);
      const stop = work.streams.get(streamKey({ serverId, stream }))?.stop;
      await this.#host.stop({ serverId, stream, ...stop });
      // What the user was reading is stored before the Stop is shown.
      await work.checkpoint();
    });
  }

  /** Stops the sub-agents that these tasks have started, and the tasks too if they still run. */
  stopTrees(conversation: Conversation, taskIds: readonly string[]): Promise<void> {
    const { id: conversationId, serverId } = conversation;
    const empty = { text: '', attachments: [], draft: [], createdAt: Date.now() };
    const stop = { ...empty, conversationId, serverId, state: 'accepted', stopped: true } as const;
    const adapter = this.#adapters.of(conversation);
    const tasks = taskIds.flatMap(
      (taskId) => adapter.createTreeStop?.({ ...stop, requestId: uuid() }, taskId) ?? [],
    );
    return this.#executor.run(async (work) => {
      const statements = tasks.map((task) => PENDING_TASKS.insert(task));
      work.apply({ tasks, effects: [{ kind: 'checkpoint', statements }] });
      await work.checkpoint();
      await this.#dispatcher.send(work, conversationId);
    });
  }

  withdraw(followUp: Target): Promise<void> {
    return this.stop(followUp, true);
  }

  async answer(task: TaskView, ask: AskPart, choices: readonly Choice[]): Promise<void> {
    const { serverId, askStream: stream } = task;
    const body = JSON.stringify(this.#adapters.of(task).encodeAnswer(ask, choices, stream));
    const answer = { askId: ask.id, body };
    await this.#executor.commit((work) =>
      work.fold(serverId, { stream, kind: 'answer', ...answer }),
    );
    await this.#host.answer({ serverId, stream, answer });
  }

  /** Attaches again now, with the same request id. */
  async retry({ serverId, stream: requestId }: Target): Promise<void> {
    await this.#executor.commit((work) => changeTask(work, requestId, { refusal: undefined }));
    await this.#host.retry({ serverId, requestId });
  }

  /** Sends an unconfirmed message again, because the user says that it did not arrive. */
  resend({ serverId, stream: requestId }: Target): Promise<void> {
    return this.#host.resend({ serverId, requestId });
  }

  /** Gives up on a message that was refused or is unconfirmed. */
  async discard({ serverId, stream: requestId }: Target): Promise<void> {
    await this.#executor.commit((work) =>
      changeTask(work, requestId, { ending: { kind: 'discarded' } }),
    );
    await this.#host.discard({ serverId, requestId });
  }

  /** A checkpoint would first rewrite a long task's whole reply, so a task's own Stop is stored alone. */
  async #storeStop(work: WorkTurn, requestId: string): Promise<void> {
    const task = work.tasks.get(requestId);
    if (!task || task.ending || this.#adapters.of(task).sharing) return work.checkpoint();
    const { stopped, withdrawn, refusal } = task;
    const statement = PENDING_TASKS.update({ requestId, stopped, withdrawn, refusal });
    await this.#db.write([statement]).catch(() => work.checkpoint());
  }
}
