import type { Attachment, HostRequest } from '../../definitions';
import type { Answer, JournalRecord } from '../../journal-entry';
import type { AccountContext } from './account-context';
import { AttemptError, type Rejected, type Refused } from './failure';
import { RetryingOperation } from './retrying-operation';

/** An account, with the requests that it holds in the order they were submitted. */
export interface RequestKeeper extends AccountContext {
  readonly requests: ReadonlyMap<string, HeldRequest>;
  /** Takes on a request, unless it is held already or its end is journaled. */
  submit(request: HostRequest): void;
  release(request: HeldRequest): void;
}

/**
 * A message that the host holds, in either protocol. What a refusal does depends on its state:
 *
 *     stopped                    it is tried again, as after a transport error
 *     not accepted               it waits for the user, and that outlasts a restart
 *     accepted, a bare status    it is shown, and tried again slowly
 *     accepted, by the server    it waits for the user
 */
export abstract class HeldRequest<
  Request extends HostRequest = HostRequest,
> extends RetryingOperation<RequestKeeper> {
  readonly request: Request;
  stopped: boolean;
  /** Whether the server is known to have it. */
  abstract readonly accepted: boolean;
  #uploaded = 0;

  constructor(account: RequestKeeper, request: Request) {
    const { refusal, stopped } = request;
    super(account, refusal && !stopped ? { ...refusal, kind: 'refused' } : undefined);
    this.request = request;
    this.stopped = stopped;
  }

  /** Whether the later messages of its conversation must wait for it. */
  abstract get blocking(): boolean;

  /** Delivers an answer to one of its asks. */
  abstract answer(answer: Answer): void;

  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    this.record({ kind: 'stop' });
    this.restart();
  }

  /** Whether an earlier message of its conversation holds it back. */
  protected get queued(): boolean {
    for (const other of this.account.requests.values()) {
      if (other === this) break;
      if (other.request.conversationId === this.request.conversationId && other.blocking)
        return true;
    }
    return false;
  }

  protected record(record: JournalRecord): void {
    this.account.journal.append(this.request.requestId, record);
  }

  /** Journals how it ended, and lets go of it. */
  protected end(record: JournalRecord): void {
    this.record(record);
    this.account.release(this);
  }

  protected override mustGetThrough(): boolean {
    return this.stopped;
  }

  protected override refused(failure: Refused): void {
    const { status, error, traceId, code } = failure;
    if (!this.accepted) this.record({ kind: 'refused', status, error, traceId });
    super.refused(failure, (this.accepted && code === undefined) || undefined);
  }

  protected rejected(failure: Rejected): void {
    this.end(failure);
  }

  protected get hasUploadsLeft(): boolean {
    return this.#uploaded < this.#uploads.length;
  }

  get #uploads(): Attachment[] {
    return this.request.attachments.filter(({ url }) => !url);
  }

  /** Starts the next upload, if one is left. `fetch` reports no progress, so it counts whole files. */
  protected upload(): boolean {
    const attachments = this.#uploads;
    const next = attachments[this.#uploaded];
    if (!next) return false;
    const bytes = (count?: number): number =>
      attachments.slice(0, count).reduce((sum, { size }) => sum + size, 0);
    if (this.state.kind !== 'lost') {
      this.setState({ kind: 'uploading', sentBytes: bytes(this.#uploaded), totalBytes: bytes() });
    }
    this.attempt(async (signal) => {
      const file = await this.account.environment.files.read(next.id);
      if (!file)
        throw new AttemptError({ kind: 'refused', status: 0, error: `${next.name} is gone` });
      await this.sendFile(next, new Blob([file], { type: next.type }), signal);
      signal.throwIfAborted();
      this.#uploaded++;
      this.resetBackOff();
    });
    return true;
  }

  /** Gives the server one file. */
  protected async sendFile(
    { id, name }: Attachment,
    body: Blob,
    signal: AbortSignal,
  ): Promise<void> {
    const path = `attachments/${id}?name=${encodeURIComponent(name)}`;
    await this.account.endpoint.expect({ method: 'PUT', path, body, signal });
  }
}
