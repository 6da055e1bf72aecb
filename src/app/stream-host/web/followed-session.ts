import {
  isActive,
  outcomeOf,
  Session,
  type Phase,
  type RunOutcome,
} from '../../../protocol/session-api';
import type { SessionEvent } from '../../../protocol/session-events';
import { sessionStream, type Answer, type JournalRecord } from '../journal-entry';
import type { AccountContext } from './account-context';
import { Timer } from './clock';
import type { SessionSocket } from './session-socket';
import { verdictOf } from './setback';

/** How long a session may leave the host in doubt before REST is asked. */
const DOUBT_MS = 20_000;

/** What the host knows of a session's current run. */
export type Run =
  | {
      readonly kind: 'idle';
      readonly executionId?: string;
      readonly outcome?: RunOutcome;
      readonly error?: string;
    }
  /** A message has gone out or a child was announced, and no status has come yet. */
  | { readonly kind: 'starting' | 'running'; readonly executionId?: string };

/** One session that the host follows: its run, and the Stop and answers that it owes. */
export class FollowedSession {
  readonly id: number;
  parentId?: number;
  subscribed = false;
  run: Run = { kind: 'idle' };
  /** Whether `run` rests on a snapshot from the socket that is open now, with none outstanding. */
  fresh = false;
  readonly #account: AccountContext;
  readonly #socket: SessionSocket;
  readonly #doubt: Timer;
  /** One for each `subscribe` that has not had its snapshot. Undefined until attached to this socket. */
  #looks?: (() => void)[];
  #stop?: { executionId?: string; sent: boolean };
  readonly #answers = new Map<string, { body: string; sent: boolean }>();
  readonly #answered = new Set<string>();

  constructor(id: number, account: AccountContext, socket: SessionSocket) {
    this.id = id;
    this.#account = account;
    this.#socket = socket;
    this.#doubt = new Timer(account.environment.clock);
  }

  /** Whether it runs, or the host owes it something. */
  get busy(): boolean {
    return this.run.kind !== 'idle' || this.#stop !== undefined || this.#answers.size > 0;
  }

  journal(record: JournalRecord): void {
    this.#account.journal.append(sessionStream(this.id), record);
  }

  /** Subscribes if it has not, and sends what it owes. */
  advance(): void {
    if (this.#socket.state !== 'open') return;
    if (!this.#looks) {
      this.#looks = [];
      this.journal({ kind: 'attached' });
      this.look();
    }
    if (this.fresh) this.#deliverStop();
    for (const [askId, answer] of this.#answers) {
      if (answer.sent) continue;
      answer.sent = true;
      this.#socket.send(answer.body);
      this.look(() => this.#answerDone(askId));
    }
    if (this.fresh && this.run.kind !== 'starting' && !this.#stop) this.#doubt.clear();
    else if (!this.#doubt.pending) this.#doubt.set(DOUBT_MS, () => void this.#askRest());
  }

  /** Asks for a snapshot. The server reads frames in order, so it also confirms those sent before. */
  look(then: () => void = () => undefined): void {
    if (!this.#looks) return;
    this.fresh = false;
    this.#looks.push(then);
    this.#socket.send({ type: 'subscribe', sessionId: this.id });
  }

  /** Frames may have been missed: the next `advance` subscribes again. */
  detach(): void {
    this.#looks = undefined;
    this.fresh = false;
    this.#doubt.clear();
    if (this.#stop) this.#stop.sent = false;
    for (const answer of this.#answers.values()) answer.sent = false;
  }

  stop(executionId = this.run.kind === 'idle' ? undefined : this.run.executionId): void {
    if (this.#stop && this.#stop.executionId === executionId) return;
    this.#stop = { executionId, sent: false };
    this.journal({ kind: 'stop', executionId });
    // Some servers' `cancel` names no run, so look at which one it would hit.
    this.look();
  }

  answer(answer: Answer): void {
    if (this.#answered.has(answer.askId)) return;
    this.#answered.add(answer.askId);
    this.#answers.set(answer.askId, { body: answer.body, sent: false });
    this.journal({ kind: 'answer', ...answer });
  }

  receive(event: SessionEvent): void {
    const { run } = this;
    if (event.type === 'session_snapshot') {
      this.#observe(event.phase, event.executionId);
      this.#looks?.shift()?.();
      this.fresh = this.#looks?.length === 0;
    } else if (event.type === 'session_status' && event.phase !== 'IDLE') {
      const other = event.executionId && run.executionId && event.executionId !== run.executionId;
      if (isActive(event.phase))
        this.#observe(
          event.phase,
          event.executionId ?? (run.kind === 'idle' ? undefined : run.executionId),
        );
      else if (!other || run.kind === 'idle') this.#end(outcomeOf(event.phase), event.executionId);
    } else if (event.type === 'session_already_running') {
      this.run = { kind: 'running', executionId: event.executionId };
    }
  }

  #observe(phase: Phase, executionId?: string): void {
    const { run } = this;
    if (isActive(phase)) {
      this.run = { kind: 'running', executionId };
    } else if (run.kind === 'starting' && run.executionId !== executionId && run.executionId) {
      // The phase is the previous run's: ours has not shown itself yet.
    } else if (phase === 'IDLE' && run.kind !== 'idle') {
      // IDLE alone ends nothing. If it is true, REST will say so too.
      this.run = { kind: 'starting', executionId: run.executionId };
    } else {
      this.#end(outcomeOf(phase), executionId);
    }
  }

  #end(outcome: RunOutcome | undefined, executionId = this.run.executionId, error?: string): void {
    this.run = { kind: 'idle', outcome, executionId, error };
  }

  #deliverStop(): void {
    const stop = this.#stop;
    const { kind, executionId } = this.run;
    if (!stop || kind === 'starting') return;
    if (kind === 'idle' || (stop.executionId && executionId && stop.executionId !== executionId)) {
      this.#stop = undefined;
      this.journal({ kind: 'stop_done' });
    } else if (!stop.sent) {
      stop.sent = true;
      stop.executionId ??= executionId;
      this.cancel(stop.executionId);
    }
  }

  cancel(executionId?: string): void {
    const data = this.#socket.idempotent ? { executionId } : undefined;
    this.#socket.send({ type: 'cancel', sessionId: this.id, data });
  }

  #answerDone(askId: string): void {
    if (this.#answers.delete(askId)) this.journal({ kind: 'answer_done', askId });
  }

  async #askRest(): Promise<void> {
    const asked = this.run;
    try {
      const { phase } = Session.parse(
        await this.#account.endpoint.api({ method: 'GET', path: `sessions/${this.id}` }),
      );
      if (this.run === asked && !isActive(phase)) this.#end(outcomeOf(phase));
      if (!this.fresh || this.busy) this.detach();
    } catch (error) {
      const verdict = verdictOf(error);
      if (verdict.kind === 'sign_in') this.#account.requireSignIn();
      if (verdict.kind === 'refused' && verdict.status < 500) this.#gone(verdict.error ?? '');
    }
    this.#account.advance();
  }

  /** The server has no such session, so no snapshot will come. */
  #gone(error: string): void {
    this.#end('failed', undefined, error);
    this.#looks = [];
    this.fresh = true;
    for (const askId of this.#answers.keys()) this.#answerDone(askId);
  }
}
