import {
  isActive,
  outcomeOf,
  Session,
  type Phase,
  type RunOutcome,
} from '../../../../protocol/session-api';
import type { SessionEvent } from '../../../../protocol/session-events';
import { sessionStream, type Answer, type JournalRecord } from '../../journal-entry';
import type { AccountContext } from '../http/account-context';
import { Timer } from '../clock';
import { SessionAnswers } from './session-answers';
import type { SessionSocket } from './session-socket';
import { failureOf } from '../http/failure';

/** How long the host waits for an expected frame before it asks REST. */
const REST_CHECK_MS = 20_000;

/** How long to wait when Mao may be busy with a session but reports no status. */
const HOLD_MS = 1000;
/** A stopped tool can take minutes to wind down, so after this many holds they grow longer. */
const SHORT_HOLDS = 10;
const LONG_HOLD_MS = 5000;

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

/** One session that the host follows: its run, and any Stop or answers yet to be delivered. */
export class FollowedSession {
  readonly id: number;
  parentId?: number;
  subscribed = false;
  run: Run = { kind: 'idle' };
  /** Whether `run` comes from a snapshot on the open socket, and no other is awaited. */
  upToDate = false;
  /** The server's error, once it has said that the session is deleted or is someone else's. */
  gone?: string;
  readonly #account: AccountContext;
  readonly #socket: SessionSocket;
  readonly #answers: SessionAnswers;
  readonly #restCheck: Timer;
  readonly #hold: Timer;
  #holds = 0;
  /** Whether a snapshot has come since it attached, so that no later status can be missed. */
  #caughtUp = false;
  /** A callback for each snapshot that is awaited. Undefined until subscribed on this socket. */
  #pendingSnapshots?: ((phase: Phase) => void)[];
  #stop?: { executionId?: string; sent: boolean };

  constructor(id: number, account: AccountContext, socket: SessionSocket) {
    this.id = id;
    this.#account = account;
    this.#socket = socket;
    this.#answers = new SessionAnswers(this, socket);
    this.#restCheck = new Timer(account.environment.clock);
    this.#hold = new Timer(account.environment.clock);
  }

  /** Whether it is running, or has a Stop or an answer to deliver. */
  get busy(): boolean {
    return !this.free || this.#stop !== undefined || this.#answers.waiting;
  }

  /** Whether it would take a message now. */
  get free(): boolean {
    return this.run.kind === 'idle' && !this.held;
  }

  /** Whether a run that the phase does not show may be starting or winding down. */
  get held(): boolean {
    return this.#hold.pending;
  }

  record(record: JournalRecord): void {
    this.#account.journal.append(sessionStream(this.id), record);
  }

  /** Subscribes if necessary, and sends any waiting Stop and answers. */
  advance(): void {
    if (this.#socket.state !== 'open') return;
    if (!this.#pendingSnapshots) {
      this.#pendingSnapshots = [];
      this.record({ kind: 'attached' });
      this.requestSnapshot();
    }
    if (this.upToDate) this.#deliverStop();
    this.#answers.send();
    const owed = this.#stop !== undefined || this.#answers.waiting;
    if (this.upToDate && this.run.kind !== 'starting' && !owed) this.#restCheck.clear();
    else if (!this.#restCheck.pending)
      this.#restCheck.set(REST_CHECK_MS, () => this.#checkOverRest());
  }

  /** Asks for a snapshot. On our gateway, its arrival also confirms the frames sent before. */
  requestSnapshot(then: (phase: Phase) => void = () => undefined): void {
    if (!this.#pendingSnapshots) return;
    this.upToDate = false;
    this.#pendingSnapshots.push(then);
    this.#socket.send({ type: 'subscribe', sessionId: this.id });
  }

  /** Frames may have been missed: the next `advance` subscribes again. */
  detach(): void {
    this.#pendingSnapshots = undefined;
    this.upToDate = this.#caughtUp = false;
    this.#restCheck.clear();
    if (this.#stop) this.#stop.sent = false;
    this.#answers.markUnsent();
  }

  stop(executionId = this.run.kind === 'idle' ? undefined : this.run.executionId): void {
    if (this.#stop && this.#stop.executionId === executionId) return;
    this.#stop = { executionId, sent: false };
    this.record({ kind: 'stop', executionId });
    // Some servers' cancel names no run, so first check which run it would stop.
    this.requestSnapshot();
  }

  answer(answer: Answer): void {
    this.#answers.add(answer);
  }

  receive(event: SessionEvent): void {
    const { run } = this;
    this.#answers.receive(event);
    if (event.type === 'session_snapshot') {
      // Mao reads the phase before the run's id, so the phase may still be the previous run's.
      const live = run.kind !== 'idle' && run.executionId && run.executionId === event.executionId;
      const stale = live && outcomeOf(event.phase) && this.#caughtUp && !this.#socket.idempotent;
      if (!stale) this.#observe(event.phase, event.executionId);
      this.#caughtUp = true;
      this.gone = undefined;
      this.#pendingSnapshots?.shift()?.(event.phase);
      this.upToDate = this.#pendingSnapshots?.length === 0;
    } else if (event.type === 'session_status' && event.phase !== 'IDLE') {
      const other = event.executionId && run.executionId && event.executionId !== run.executionId;
      if (isActive(event.phase))
        this.#observe(
          event.phase,
          event.executionId ?? (run.kind === 'idle' ? undefined : run.executionId),
        );
      else if (!other || run.kind === 'idle') this.#end(outcomeOf(event.phase), event.executionId);
    } else if (
      event.type === 'session_already_running' ||
      event.type === 'queue_message_consumed'
    ) {
      if (run.kind !== 'running') this.#waitForWindDown();
    } else if (event.type === 'error' && !event.executionId && this.#pendingSnapshots?.length) {
      // This is how a subscribe to a deleted session is answered.
      void this.#fetchSession(() => undefined);
    }
  }

  /** No status says when a stopped run has wound down, so this asks again after a while. */
  #waitForWindDown(): void {
    this.#hold.set(this.#holds++ < SHORT_HOLDS ? HOLD_MS : LONG_HOLD_MS, () => {
      this.requestSnapshot();
      this.#account.advance();
    });
  }

  #observe(phase: Phase, executionId?: string): void {
    const { run } = this;
    if (isActive(phase)) {
      this.run = { kind: 'running', executionId };
      this.#hold.clear();
      this.#holds = 0;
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
      this.record({ kind: 'stop_done' });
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

  #checkOverRest(): void {
    const asked = this.run;
    void this.#fetchSession(({ phase, runtimeStatus }) => {
      if (this.run === asked && !isActive(phase))
        this.#end(outcomeOf(phase), undefined, runtimeStatus?.executionError);
      if (!this.upToDate || this.busy) this.detach();
    });
  }

  /** Fetches the session, and gives up on it if the server itself says that it is gone. */
  async #fetchSession(then: (session: Session) => void): Promise<void> {
    try {
      const path = `sessions/${this.id}`;
      then(Session.parse(await this.#account.endpoint.api({ method: 'GET', path })));
    } catch (error) {
      const failure = failureOf(error);
      if (failure.kind === 'sign_in' && !failure.byProxy) this.#account.requireSignIn();
      if (failure.kind === 'rejected' && failure.code === 'session_gone')
        this.#giveUp(failure.error);
    }
    this.#account.advance();
  }

  /** The server has no such session, so no snapshot will come. */
  #giveUp(error: string): void {
    this.gone = error;
    this.#end('failed', undefined, error);
    this.#pendingSnapshots = [];
    this.upToDate = true;
    this.#answers.dropAll();
  }
}
