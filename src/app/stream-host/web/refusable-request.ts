import type { HostRequest } from '../definitions';
import type { JournalRecord } from '../journal-entry';
import type { AccountContext } from './account-context';
import { RetryingOperation } from './retrying-operation';
import type { Refused } from './failure';

/**
 * What a refusal does to a request, in either protocol.
 *
 *     stopped                    it is tried again, as after a transport error
 *     not accepted               it waits for the user, and the journal keeps that through a restart
 *     accepted, a bare status    it is shown, and tried again slowly
 *     accepted, by the server    it waits for the user
 */
export abstract class RefusableRequest<
  Owner extends AccountContext,
> extends RetryingOperation<Owner> {
  abstract readonly stopped: boolean;
  /** Whether the server is known to have it. */
  abstract readonly accepted: boolean;

  constructor(account: Owner, { refusal, stopped }: HostRequest) {
    super(account, refusal && !stopped ? { ...refusal, kind: 'refused' } : undefined);
  }

  protected abstract journal(record: JournalRecord): void;

  protected override mustGetThrough(): boolean {
    return this.stopped;
  }

  protected override refused(failure: Refused): void {
    const { status, error, traceId, code } = failure;
    if (!this.accepted) this.journal({ kind: 'refused', status, error, traceId });
    super.refused(failure, (this.accepted && code === undefined) || undefined);
  }
}
