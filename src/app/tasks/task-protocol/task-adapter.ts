import { inject, Injectable } from '@angular/core';
import { defer, type Observable } from 'rxjs';
import type { AnswerBody } from '../../../protocol/task-api';
import type { Statement } from '../../storage/database';
import type { PendingPost } from '../../storage/pending';
import { replyId, type Conversation } from '../../storage/records';
import type { AskPart, Choice } from '../../storage/reply-part';
import { MESSAGES } from '../../storage/tables';
import type { RequestBase, TaskRequest } from '../../stream-host/definitions';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ChatStreamExecutor } from '../engine/chat-stream-executor';
import { bumpConversation, endStatements } from '../engine/checkpoint';
import { Dispatcher } from '../engine/dispatcher';
import { newAsks, type Milestone } from '../engine/milestones';
import type { NewMessage, ProtocolAdapter } from '../engine/protocol-adapter';
import { viewOfTask } from '../engine/task-view';
import type { Change, StreamRef, Work } from '../engine/work-state';
import { isCutOff, storedParts, textOf } from '../reply/reply';
import { foldTask, repairOf, type Post } from './fold-task';

/** The task protocol: each message is one POST, and its reply is a stream that can be resumed. */
@Injectable({ providedIn: 'root' })
export class TaskAdapter implements ProtocolAdapter<PendingPost> {
  readonly #host = inject(STREAM_HOST);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);

  readonly protocol = 'task';
  readonly foldTask = foldTask;
  readonly viewOf = viewOfTask;

  /** Messages take whole ordinals, and each reply goes halfway to the next. */
  createTask(message: NewMessage, _: Conversation, newestOrdinal: number): PendingPost {
    const ordinal = Math.floor(newestOrdinal) + 1;
    return { ...message, protocol: 'task', ordinal, needsSync: false, answers: [] };
  }

  requestOf(task: Post, base: RequestBase, work: Work): TaskRequest {
    const { taskId, lastEventId: cursor, answers, state, stopped } = task;
    const accepted = state === 'accepted' || state === 'started';
    const withdrawFirst = stopped ? stoppedFollowUps(task, work) : undefined;
    return { ...base, protocol: 'task', taskId, cursor, answers, accepted, withdrawFirst };
  }

  encodeAnswer({ id: ask_id }: AskPart, [choice]: readonly Choice[]): AnswerBody {
    const option_id = choice?.optionIds[0];
    return option_id === undefined ? { ask_id, text: choice?.text ?? '' } : { ask_id, option_id };
  }

  resultStatements(task: Post, seen: boolean): Statement[] {
    const { requestId, conversationId, ordinal, draft, state, ending } = task;
    const statements = endStatements(task, state === 'started', seen);
    if (ending?.kind !== 'completed') return statements;
    const reply = MESSAGES.insert({
      id: replyId(requestId),
      conversationId,
      ordinal: ordinal + 0.5,
      role: 'assistant',
      text: textOf(draft),
      parts: storedParts(draft),
      attachments: [],
      createdAt: Date.now(),
    });
    return [...statements, reply, bumpConversation(conversationId, seen)];
  }

  recover(work: Work): Change {
    return {
      effects: postsOf(work)
        .filter(({ needsSync }) => needsSync)
        .map(repairOf),
    };
  }

  /** The host attaches again at the draft's cursor, and the missed events come through the journal. */
  repair({ stream: requestId }: StreamRef): Observable<unknown> {
    return defer(() =>
      this.#executor.run(async (work) => {
        const task = postsOf(work).find((each) => each.requestId === requestId && each.needsSync);
        const request = task && this.#dispatcher.requestOf(task, work);
        if (request?.protocol === 'task') await this.#host.reattach({ request });
      }),
    );
  }

  milestones(before: Work, after: Work): Milestone[] {
    return postsOf(after).flatMap((task) => {
      const old = before.tasks.get(task.requestId);
      if (!old || old === task) return [];
      const asks = newAsks(task.conversationId, old.draft, task.draft);
      return task.ending && !old.ending ? [...asks, endOf(task)] : asks;
    });
  }
}

function postsOf({ tasks }: Work): Post[] {
  return [...tasks.values()].filter((task) => task.protocol === 'task');
}

/** The request ids of the stopped tasks that wait behind one, newest first. */
function stoppedFollowUps({ conversationId, ordinal }: Post, work: Work): string[] {
  return postsOf(work)
    .filter((each) => each.conversationId === conversationId && each.ordinal > ordinal)
    .filter(({ stopped, ending }) => stopped && !ending)
    .map(({ requestId }) => requestId)
    .reverse();
}

function endOf({ conversationId, ending, draft }: Post): Milestone {
  if (ending?.kind === 'failed') return { conversationId, kind: 'failed', text: ending.error };
  const completed = draft.some(isCutOff) ? 'cut_off' : 'finished';
  return {
    conversationId,
    kind: ending?.kind === 'completed' ? completed : 'stopped',
    text: textOf(draft),
  };
}
