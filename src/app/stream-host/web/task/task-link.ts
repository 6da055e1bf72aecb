import { fieldsOf, idOf, sortEvent, type SortedEvent } from '../../../../protocol/sse';
import { isTerminal } from '../../../../protocol/task-events';
import type { ServerConfig, TaskRequest } from '../../definitions';
import type { LinkState } from '../../host-state';
import type { Answer } from '../../journal-entry';
import { AnswerSender } from './answer-sender';
import { SILENCE_MS } from '../http/endpoint';
import { Timer } from '../clock';
import { readEvents } from './event-stream';
import { HeldRequest, type RequestKeeper } from '../http/held-request';
import { contentTypeOf, expectSuccess, AttemptError, type Rejected } from '../http/failure';
import type { Need, Streamer } from '../http/stream-slots';
import { subagentRequest } from './subagents';
import { streamCall } from './task-calls';
import { StopSender, type CancelledTask, type StoppedTask } from './stop-sender';

/** A stream that lasted this long was working, even if its task said nothing. */
const HEALTHY_MS = 15_000;

const STOPPED = { kind: 'finished', outcome: 'cancelled' } as const;

/** One request of the task protocol, from its submit or cancel to its terminal event. */
export class TaskLink extends HeldRequest<TaskRequest> implements StoppedTask, Streamer {
  taskId?: string;
  accepted: boolean;
  #cursor?: string;
  #posted = false;
  /** Whether an event has shown that the task is no longer in the server's queue. */
  #started = false;
  readonly #answers: AnswerSender;
  readonly #stop: StopSender;

  constructor(account: RequestKeeper, request: TaskRequest) {
    super(account, normalized(request, account.endpoint.config));
    this.taskId = request.taskId;
    this.accepted = this.request.accepted;
    this.#cursor = request.cursor;
    this.#stop = new StopSender(account, this);
    this.#answers = new AnswerSender(account, this);
    for (const answer of request.answers) this.#answers.add(answer);
  }

  /** A stopped one blocks too: until its Stop is confirmed, a late post of it could still run. */
  get blocking(): boolean {
    return !this.accepted;
  }

  get need(): Need {
    if (!this.accepted) return this.hasUploadsLeft ? 'upload' : 'post';
    return this.#queuedOnServer ? 'queued' : 'running';
  }

  override get state(): LinkState {
    return this.#owesCancel ? this.#stop.state : super.state;
  }

  answer(answer: Answer): void {
    if (!this.#answers.add(answer)) return;
    this.record({ kind: 'answer', ...answer });
    this.#answers.restart();
  }

  /** Takes from a second copy of its request what the app may have learned since the first. */
  takeOver({ taskId, answers, stopped }: TaskRequest): void {
    if (taskId && !this.taskId) {
      this.taskId = taskId;
      this.accepted = true;
      this.startOver();
    }
    // The Stop comes first, because taking an answer advances the request.
    if (stopped) this.stop();
    for (const answer of answers) this.answer(answer);
  }

  /** Attaches again from the request's cursor. */
  reattach(request: TaskRequest): void {
    this.#cursor = request.cursor;
    this.takeOver(request);
    // For a refused message that would be a submit, which only the user may ask for.
    if (this.accepted || !this.waitingForUser) this.restart();
  }

  onCancelled({ taskId, neverRan }: CancelledTask): void {
    if (this.request.descendants) return this.end(STOPPED);
    this.taskId ??= taskId;
    // Without a task id, attaching could be a submit.
    if (!this.taskId || (!this.accepted && neverRan)) return this.end(STOPPED);
    this.accepted = true;
    this.startOver();
    this.account.advance();
  }

  abandon(): void {
    this.end({ kind: 'abandoned' });
  }

  override rejected(failure: Rejected): void {
    if (this.request.descendants && failure.code === 'unknown_task') this.end(STOPPED);
    else super.rejected(failure);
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
    this.account.connections.streams.release(this);
  }

  override close(): void {
    super.close();
    this.#stop.close();
    this.#answers.close();
  }

  protected step(): void {
    if (this.request.descendants) return;
    // While a Stop is owed, attach only if its result is in doubt and attaching cannot be a submit.
    if (this.#owesCancel && !(this.#stop.inDoubt && this.accepted && this.taskId)) return;
    if (!this.accepted && this.queued) return this.setState({ kind: 'queued' });
    if (!this.account.connections.streams.take(this)) {
      return this.setState({ kind: this.accepted ? 'live' : 'connecting' });
    }
    if (!this.accepted && this.upload()) return;
    if (this.is('queued', 'uploading')) this.setState({ kind: 'connecting' });
    this.attempt((signal) => this.#attach(signal));
  }

  get #owesCancel(): boolean {
    return this.stopped && !this.#stop.confirmed;
  }

  /** The tasks of its conversation that the host holds, itself included, oldest first. */
  get #conversation(): TaskLink[] {
    return [...this.account.requests.values()].filter(
      (other): other is TaskLink =>
        other instanceof TaskLink && other.request.conversationId === this.request.conversationId,
    );
  }

  /**
   * A server runs one task of a conversation at a time. One that was never read may be that one. So
   * may the oldest, even if another has started: a steer that is not taken goes back into the queue.
   */
  get #queuedOnServer(): boolean {
    if (this.#started || this.stopped) return false;
    const tasks = this.#conversation.filter((task) => task.accepted && !task.request.descendants);
    const known = this.#posted || this.#cursor !== undefined;
    return tasks[0] !== this && (known || tasks.some((task) => task.#started));
  }

  /**
   * Ending a task would start its follow-up, so a stopped follow-up is cancelled first. A Stop for
   * descendants may name any task of the conversation, so it goes last.
   */
  get #mustCancelFollowUpFirst(): boolean {
    const tasks = this.#conversation;
    return tasks
      .slice(this.request.descendants ? 0 : tasks.indexOf(this) + 1)
      .some((task) => task.#owesCancel && !task.request.descendants);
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
    const call = streamCall(request, { taskId: this.taskId, cursor }, account.endpoint.config);
    // `fetch` cannot tell when the bytes leave, so this is earlier than on Android.
    this.#notePosting();
    const response = await account.endpoint.open({ ...call, signal });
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
    this.#started ||= type !== 'ack' && data !== '';
    if (type === 'subagent') this.#followSubagent(data);
    if (type === 'ask_done') this.#answers.askClosed(idOf(fieldsOf(data)['ask_id']) ?? '');
    if (taskId && !this.taskId) {
      this.taskId = taskId;
      this.#answers.advance();
    }
  }

  #followSubagent(data: string): void {
    const { conversations, serverId } = this.account.endpoint.config;
    const child = conversations && subagentRequest(serverId, data);
    if (child) this.account.submit(child);
  }
}

/** Fills in what a request's other fields imply. */
function normalized(request: TaskRequest, { conversations }: ServerConfig): TaskRequest {
  const stopped = request.stopped || request.descendants === true;
  return conversations && request.taskId
    ? { ...request, stopped, accepted: true, refusal: undefined }
    : { ...request, stopped };
}
