import type { Phase } from '../../../../protocol/session-api';
import type { SessionEvent } from '../../../../protocol/session-events';
import { fieldsOf } from '../../../../protocol/sse';
import type { Answer, JournalRecord } from '../../journal-entry';
import type { SessionSocket } from './session-socket';

/** A session, as its answers need it. */
interface AskingSession {
  record(record: JournalRecord): void;
  requestSnapshot(then: (phase: Phase) => void): void;
}

/** One session's undelivered answers. Each is kept until the server closes its ask. */
export class SessionAnswers {
  readonly #session: AskingSession;
  readonly #socket: SessionSocket;
  readonly #owed = new Map<string, { body: string; sent: boolean; askedAgain: boolean }>();
  readonly #seen = new Set<string>();

  constructor(session: AskingSession, socket: SessionSocket) {
    this.#session = session;
    this.#socket = socket;
  }

  get waiting(): boolean {
    return this.#owed.size > 0;
  }

  add(answer: Answer): void {
    if (this.#seen.has(answer.askId)) return;
    this.#seen.add(answer.askId);
    this.#owed.set(answer.askId, { body: answer.body, sent: false, askedAgain: false });
    this.#session.record({ kind: 'answer', ...answer });
  }

  /** Sends those that have not gone out on this socket. */
  send(): void {
    for (const [askId, answer] of this.#owed) {
      if (answer.sent) continue;
      answer.sent = true;
      answer.askedAgain = false;
      this.#socket.send(answer.body);
      this.#session.requestSnapshot((phase) => {
        const approval = fieldsOf(answer.body)['type'] === 'tool_approval';
        if (this.#socket.idempotent || (approval && phase !== 'WAITING_APPROVAL'))
          this.#done(askId);
        // Mao's snapshot may have overtaken the answer. An open ask is repeated before the next one.
        if (this.#owed.has(askId))
          this.#session.requestSnapshot(() => answer.askedAgain || this.#done(askId));
      });
    }
  }

  receive(event: SessionEvent): void {
    if (!('requestId' in event)) return;
    const answer = this.#owed.get(event.requestId);
    const open = event.type === 'ask_user_questions' || event.type === 'tool_approval_request';
    if (!open) this.#done(event.requestId);
    else if (answer) answer.askedAgain = true;
  }

  /** Has them sent again, because the socket that carried them may have lost them. */
  markUnsent(): void {
    for (const answer of this.#owed.values()) answer.sent = false;
  }

  /** Drops them all, because the session is gone. */
  dropAll(): void {
    for (const askId of this.#owed.keys()) this.#done(askId);
  }

  #done(askId: string): void {
    if (this.#owed.delete(askId)) this.#session.record({ kind: 'answer_done', askId });
  }
}
