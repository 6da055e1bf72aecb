import { inject, Injectable } from '@angular/core';
import { catchError, filter, firstValueFrom, from, map, of, timeout } from 'rxjs';
import * as z from 'zod/mini';
import { DeviceClient, listsDevices } from '../servers/device-client';
import { Rest } from '../servers/rest';
import { Servers } from '../servers/servers';
import { Database, sql } from '../storage/database';
import { eraseContent } from '../storage/erasure';
import {
  AGENT_OPTIONS,
  CONVERSATIONS,
  LIST_POSITIONS,
  PENDING_TASKS,
  POSITIONS,
  SERVERS,
  SESSIONS,
} from '../storage/tables';
import { STREAM_HOST } from '../stream-host/stream-host';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { ChatStreamExecutor } from '../tasks/engine/chat-stream-executor';
import type { Work } from '../tasks/engine/work-state';

const STOPS_MS = 5000;
const UNSUBSCRIBE_MS = 2000;

/** What an account would leave behind. */
export interface Remainder {
  readonly unfinished: number;
  readonly undeliveredStops: number;
}

function remainderOf({ tasks, streams }: Work, serverId: string): Remainder {
  const own = [...tasks.values()].filter((task) => task.serverId === serverId);
  const owed = [...streams.values()].filter(
    (stream) => stream.serverId === serverId && stream.stop,
  );
  return {
    unfinished: own.length,
    undeliveredStops: Math.max(own.filter(({ stopped }) => stopped).length, owed.length),
  };
}

/** Leaves an account without losing what can be kept. */
@Injectable({ providedIn: 'root' })
export class SignOut {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #rest = inject(Rest);
  readonly #devices = inject(DeviceClient);
  readonly #servers = inject(Servers);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #coordinator = inject(ChatStreamCoordinator);

  /** Gives pending Stops a few seconds to arrive, and returns what is left, for a warning. */
  async prepare(serverId: string): Promise<Remainder> {
    await this.#checkpoint(serverId);
    const work$ = this.#coordinator.work$;
    if (this.#servers.opened.includes(serverId)) {
      for (const { requestId, stopped } of (await firstValueFrom(work$)).tasks.values()) {
        if (stopped) await this.#host.retry({ serverId, requestId });
      }
    }
    const remainder$ = work$.pipe(map((work) => remainderOf(work, serverId)));
    const delivered$ = remainder$.pipe(filter(({ undeliveredStops }) => undeliveredStops === 0));
    await firstValueFrom(delivered$.pipe(timeout({ first: STOPS_MS, with: () => of(undefined) })));
    return firstValueFrom(remainder$);
  }

  /**
   * Unpairs, and forgets the tokens. Conversations and pending rows wait, hidden, for the same user's
   * return. It resolves to false if the server may still list this device.
   */
  async signOut(serverId: string): Promise<boolean> {
    await this.#checkpoint(serverId);
    const server = this.#servers.get(serverId);
    await this.#tryToEndPush(serverId);
    const isListed = listsDevices(server) && !server?.signedOut;
    const unpaired = !isListed || (await this.#devices.unpair(serverId));
    await this.#executor.run(() => this.#servers.signOut(serverId));
    return unpaired;
  }

  /** Signs out, and erases all that this device holds of the account. */
  async remove(serverId: string): Promise<boolean> {
    const unpaired = await this.signOut(serverId);
    await this.#executor.run(async (work) => {
      await this.#db.write([
        ...eraseContent('server_id = ?', serverId),
        sql(`DELETE FROM drafts WHERE json_extract(start, '$.serverId') = ?`, serverId),
        ...[CONVERSATIONS, PENDING_TASKS, SESSIONS, POSITIONS, LIST_POSITIONS, AGENT_OPTIONS].map(
          (table) => table.delete({ serverId }),
        ),
        SERVERS.delete({ id: serverId }),
      ]);
      work.remove((each) => each.serverId === serverId);
    });
    return unpaired;
  }

  async #tryToEndPush(serverId: string): Promise<void> {
    const server = this.#servers.get(serverId);
    if (!server?.features.includes('push') || server.signedOut) return;
    const ended$ = from(this.#rest.call(serverId, 'push', z.object({}), undefined, 'DELETE'));
    await firstValueFrom(
      ended$.pipe(
        timeout(UNSUBSCRIBE_MS),
        catchError(() => of(undefined)),
      ),
    );
  }

  async #checkpoint(serverId: string): Promise<void> {
    await this.#executor.pull(serverId);
    await this.#executor.commit();
  }
}
