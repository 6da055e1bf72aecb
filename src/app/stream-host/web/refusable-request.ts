import type { HostRequest } from '../definitions';
import type { JournalRecord } from '../journal-entry';
import type { AccountContext } from './account-context';
import { Errand } from './errand';
import type { Refused } from './setback';

/**
 * What a refusal does to a request, in either protocol.
 *
 *     stopped                    it is tried again, as after a transport error
 *     not accepted               it waits for the user, and the journal keeps that through a restart
 *     accepted, a bare status    it is shown, and tried again slowly
 *     accepted, by the server    it waits for the user
 */
export abstract class RefusableRequest<Owner extends AccountContext> extends Errand<Owner> {
  abstract readonly stopped: boolean;
  /** Whether the server is known to have it. */
  abstract readonly accepted: boolean;

  constructor(account: Owner, { refusal, stopped }: HostRequest) {
    super(account, refusal && !stopped ? { ...refusal, kind: 'refused' } : undefined);
  }

  protected abstract journal(record: JournalRecord): void;

  protected override isInsistent(): boolean {
    return this.stopped;
  }

  protected override refused(verdict: Refused): void {
    const { status, error, traceId, code } = verdict;
    if (!this.accepted) this.journal({ kind: 'refused', status, error, traceId });
    super.refused(verdict, (this.accepted && code === undefined) || undefined);
  }
}
