import { inject, Injectable } from '@angular/core';
import { Discovery } from '../servers/discovery';
import { HostStatus } from '../servers/host-status';
import { LastAnswers } from '../servers/last-answers';
import type { Server } from '../storage/records';

/** Describes a server's connection from what the app already knows. It makes no request. */
@Injectable({ providedIn: 'root' })
export class ServerStatus {
  readonly #host = inject(HostStatus);
  readonly #lastAnswers = inject(LastAnswers);
  readonly #discovery = inject(Discovery);

  of({ id, signedOut, protocol }: Server): string {
    const { online, accounts } = this.#host.state();
    const account = accounts[id];
    const requests = Object.values(account?.requests ?? {});
    const links = requests.map(({ kind }) => kind);
    if (signedOut) return $localize`Signed out`;
    if (this.#host.needsSignIn(id)) return $localize`Sign in again to continue`;
    if (requests.some((link) => link.kind === 'refused' && link.status === 403))
      return $localize`Refused.`;
    if (links.includes('live') && protocol === 'task') return $localize`Connected`;
    if (this.#discovery.refused().has(id)) return $localize`Refused at the last test`;
    if (account?.socket === 'open') return $localize`Connected`;
    if (!online) return $localize`Waiting for a network.`;
    if (this.#lastAnswers.obstacleOf(id)) return $localize`The server cannot be reached.`;
    const disconnected =
      protocol === 'session' || links.includes('lost') || links.includes('reconnecting');
    return disconnected ? $localize`Reconnecting…` : $localize`Signed in`;
  }
}
