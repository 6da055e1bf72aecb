import { fieldsOf, idOf, sortEvent, type SortedEvent } from '../../../../protocol/sse';
import type { MessageBody } from '../../../../protocol/task-api';
import { isTerminal } from '../../../../protocol/task-events';
import type { TaskRequest } from '../../definitions';
import type { LinkState } from '../../host-state';
import type { Answer } from '../../journal-entry';
import { AnswerSender } from './answer-sender';
import { SILENCE_MS } from '../http/endpoint';
import { Timer } from '../clock';
import { readEvents } from './event-stream';
import { HeldRequest, type RequestKeeper } from '../http/held-request';
import { contentTypeOf, expectSuccess, AttemptError, type Rejected } from '../http/failure';
import { StopSender, type CancelledTask, type StoppedTask } from './stop-sender';

/** A stream that lasted this long was working, even if its task said nothing. */
const HEALTHY_MS = 15_000;

/** One request of the task protocol, from its submit or cancel to its terminal event. */
export class TaskLink extends HeldRequest<TaskRequest> implements StoppedTask {
  taskId?: string;
  accepted: boolean;
  #cursor?: string;
  #posted = false;
  readonly #answers: AnswerSender;
  readonly #stop: StopSender;

  constructor(account: RequestKeeper, request: TaskRequest) {
    super(account, request);
    this.taskId = request.taskId;
    this.accepted = request.accepted;
    this.#cursor = request.cursor;
    this.#stop = new StopSender(account, this);
    this.#answers = new AnswerSender(account, this);
    for (const answer of request.answers) this.#answers.add(answer);
  }

  get blocking(): boolean {
    return !this.accepted && !this.stopped;
  }

  override get state(): LinkState {
    return this.#owesCancel ? this.#stop.state : super.state;
  }

  answer(answer: Answer): void {
    if (!this.#answers.add(answer)) return;
    this.record({ kind: 'answer', ...answer });
    this.#answers.restart();
  }

  /** Attaches again from an earlier cursor. */
  rewind(cursor: string | undefined): void {
    this.#cursor = cursor;
    // For a refused message that would be a submit, which only the user may ask for.
    if (this.accepted || !this.waitingForUser) this.restart();
  }

  onCancelled({ taskId, neverRan }: CancelledTask): void {
    this.taskId ??= taskId;
    // Without a task id, attaching could be a submit.
    if (!this.taskId || (!this.accepted && neverRan)) {
      return this.end({ kind: 'finished', outcome: 'cancelled' });
    }
    this.accepted = true;
    this.startOver();
    this.account.advance();
  }

  abandon(): void {
    this.end({ kind: 'abandoned' });
  }

  override rejected(failure: Rejected): void {
    super.rejected(failure);
  }

  override startOver(): void {
    this.#stop.startOver();
    super.startOver();
  }

  override advance(): void {
    // This needs no network, so it must not wait for one.
    if (this.stopped && !this.account.endpoint.config.canCancel) return this.abandon();
    if (this.#owesCancel && !this.#mustCancelFollowUpFirst) this.#stop.advance();
    super.advance();
    this.#answers.advance();
  }

  override retryNow(dropConnections: boolean): void {
    super.retryNow(dropConnections);
    this.#stop.retryNow(dropConnections);
    this.#answers.retryNow(dropConnections);
  }

  override interrupt(): void {
    super.interrupt();
    this.account.environment.slots.release(this);
  }

  override close(): void {
    super.close();
    this.#stop.close();
    this.#answers.close();
  }

  protected step(): void {
    // While a Stop is owed, attach only if its result is in doubt and attaching cannot be a submit.
    if (this.#owesCancel && !(this.#stop.inDoubt && this.accepted && this.taskId)) return;
    if (!this.accepted && this.queued) return this.setState({ kind: 'queued' });
    if (!this.accepted && this.upload()) return;
    const ready = this.is('queued', 'uploading');
    if (this.account.environment.slots.take(this)) {
      if (ready) this.setState({ kind: 'connecting' });
      this.attempt((signal) => this.#attach(signal));
    } else {
      this.setState({ kind: this.accepted ? 'live' : 'connecting' });
    }
  }

  get #owesCancel(): boolean {
    return this.stopped && !this.#stop.confirmed;
  }

  /** Ending this task would start its follow-up, so a stopped follow-up is cancelled first. */
  get #mustCancelFollowUpFirst(): boolean {
    const all = [...this.account.requests.values()];
    return all
      .slice(all.indexOf(this) + 1)
      .some(
        (later) =>
          later instanceof TaskLink &&
          later.request.conversationId === this.request.conversationId &&
          later.#owesCancel,
      );
  }

  async #attach(interrupted: AbortSignal): Promise<void> {
    const { clock } = this.account.environment;
    const mute = new AbortController();
    const signal = AbortSignal.any([interrupted, mute.signal]);
    const silence = new Timer(clock);
    const listen = (): void =>
      silence.set(SILENCE_MS, () =>
        mute.abort(new AttemptError({ kind: 'transport', cause: 'timeout' })),
      );
    try {
      listen();
      const body = await this.#open(signal);
      const attachedAt = clock.now();
      listen();
      await readEvents(body, {
        onBytes: () => {
          listen();
          if (clock.now() - attachedAt >= HEALTHY_MS) this.resetBackOff();
        },
        onEvent: (event) => signal.aborted || this.#receive(sortEvent(event)),
      });
      throw new AttemptError({ kind: 'transport' });
    } finally {
      silence.clear();
    }
  }

  async #open(signal: AbortSignal): Promise<ReadableStream<BufferSource>> {
    const { request, account } = this;
    const cursor = this.#cursor;
    const message: MessageBody = {
      request_id: request.requestId,
      text: request.text,
      conversation_id: request.conversationId,
      agent: request.agent,
      task_id: this.taskId,
      attachments: request.attachments.length ? request.attachments.map(({ id }) => id) : undefined,
      folder: request.folder,
      agent_session: request.agentSession,
    };
    const headers = {
      accept: 'text/event-stream',
      ...(cursor && { 'last-event-id': headerValue(cursor) }),
    };
    const body = JSON.stringify(message);
    // `fetch` cannot tell when the bytes leave, so this is earlier than on Android.
    this.#notePosting();
    const response = await account.endpoint.open({
      method: 'POST',
      path: 'message',
      body,
      headers,
      signal,
    });
    await expectSuccess(response, account.environment.clock.now());
    if (!response.body || !contentTypeOf(response).startsWith('text/event-stream')) {
      throw new AttemptError({ kind: 'refused', status: response.status });
    }
    signal.throwIfAborted();
    this.taskId ??= response.headers.get('x-task-id') || undefined;
    this.accepted = true;
    this.record({ kind: 'attached', cursor, taskId: this.taskId });
    this.setState({ kind: 'live' });
    account.advance();
    return response.body;
  }

  #notePosting(): void {
    if (this.#posted || this.accepted) return;
    // This throws for an address that the message may not go to.
    this.account.endpoint.resolve('message');
    this.#posted = true;
    this.record({ kind: 'posting' });
  }

  #receive({ type, cursor, data, taskId }: SortedEvent): void {
    this.#cursor = cursor ?? this.#cursor;
    this.resetBackOff();
    const record = { kind: 'event', type, cursor, data } as const;
    if (isTerminal(type)) return this.end(record);
    this.record(record);
    if (type === 'ask_done') this.#answers.askClosed(idOf(fieldsOf(data)['ask_id']) ?? '');
    if (taskId && !this.taskId) {
      this.taskId = taskId;
      this.#answers.advance();
    }
  }
}

/** A cursor goes back as its UTF-8 bytes, which `Headers` takes one to a character. */
function headerValue(cursor: string): string {
  const bytes = new TextEncoder().encode(cursor.replace(/[\r\n]/g, ''));
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}
