import { inject, Injectable } from '@angular/core';
import { Dialogs } from '../common/dialogs';
import { Navigation } from '../common/navigation';
import { Servers } from '../servers/servers';
import type { Server } from '../storage/records';

/** Takes the user from signing in to a new chat on that server. */
@Injectable({ providedIn: 'root' })
export class Arrival {
  readonly #servers = inject(Servers);
  readonly #navigation = inject(Navigation);
  readonly #dialogs = inject(Dialogs);

  /** It says who the user now is, if this device knows someone else on the same server. */
  afterSignIn(server: Server): Promise<unknown> {
    const { id, baseUrl, user } = server;
    const other = this.#servers.all().find((each) => each.baseUrl === baseUrl && each.id !== id);
    if (other && user)
      void this.#dialogs.toast(
        $localize`Signed in as ${user}:user:. The account of ${other.user}:other: is still in Settings.`,
      );
    return this.open(server);
  }

  open({ id }: Server): Promise<unknown> {
    const queryParams = this.#servers.signedIn().length > 1 ? { server: id } : {};
    return this.#navigation.newChat({ replaceUrl: true, queryParams });
  }
}
