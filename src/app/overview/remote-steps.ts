import { computed, inject, Injectable } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { defer, EMPTY, repeat, switchMap } from 'rxjs';
import type { Step } from '../../protocol/conversation-api';
import { AppVisibility } from '../lifecycle/app-visibility';
import { ConversationClient } from '../servers/conversation-client';
import { Servers } from '../servers/servers';
import type { Conversation } from '../storage/records';
import { ConversationList } from '../tasks/view/conversation-list';

const PAUSE_MS = 3000;

/**
 * Asks the servers what their running tasks are doing, while the overview is in view. Following each
 * task instead would keep the phone's service running for work that was begun elsewhere.
 */
@Injectable()
export class RemoteSteps {
  readonly #client = inject(ConversationClient);
  readonly #servers = inject(Servers);
  readonly #list = inject(ConversationList);
  readonly #visibility = inject(AppVisibility);

  readonly #busyServers = computed(
    () => {
      const running = this.#list.active().filter(({ activity }) => activity === 'running');
      return this.#servers
        .signedIn()
        .filter(({ features }) => features.includes('steps') && this.#visibility.foreground())
        .map(({ id }) => id)
        .filter((id) => running.some(({ conversation }) => conversation.serverId === id));
    },
    { equal: (a, b) => a.join() === b.join() },
  );

  readonly #steps = toSignal(
    toObservable(this.#busyServers).pipe(
      switchMap((ids) =>
        ids.length ? defer(() => this.#fetch(ids)).pipe(repeat({ delay: PAUSE_MS })) : EMPTY,
      ),
    ),
    { initialValue: [] },
  );

  of({ serverId, remoteId }: Conversation): string | undefined {
    return this.#steps().find(
      (each) => each.serverId === serverId && each.conversation_id === remoteId,
    )?.step;
  }

  async #fetch(serverIds: readonly string[]): Promise<(Step & { serverId: string })[]> {
    const answers = serverIds.map(async (serverId) =>
      (await this.#client.steps(serverId).catch(() => [])).map((step) => ({ ...step, serverId })),
    );
    return (await Promise.all(answers)).flat();
  }
}
