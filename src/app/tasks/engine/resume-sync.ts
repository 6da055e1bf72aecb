import { DestroyRef, effect, inject, Injectable, Injector, untracked } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { HostStatus } from '../../servers/host-status';
import { Servers } from '../../servers/servers';
import type { SessionState } from '../../storage/pending';
import type { Position } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamExecutor } from './chat-stream-executor';
import { Dispatcher } from './dispatcher';
import { marked } from '../session-protocol/fold-session';
import { sessionKey, type WorkState } from './work-state';
import { SessionListSync } from '../session-protocol/session-list-sync';
import { SessionSubscriptions } from '../session-protocol/session-subscriptions';
import { SessionSync, type SessionSnapshot } from '../session-protocol/session-sync';

const RECOVERY_MS = 30_000;
const LIST_DELAY_MS = 300;

interface Recovery {
  readonly id: number;
  /** Resolves after the steps that need no network. */
  readonly local: Promise<void>;
  readonly limit: ReturnType<typeof setTimeout>;
  /** Past those steps, so that the journal may be read as it grows. */
  live: boolean;
}

/**
 * Takes work back on a cold start, on a return to the foreground and on a reconnect:
 *
 * 1. note where each journal ends
 * 2. replay it that far, and checkpoint
 * 3. hand the host every pending row
 * 4. repair from the servers what is marked, each stream on its own
 * 5. complete, or after 30 s give up and keep the marks
 */
@Injectable({ providedIn: 'root' })
export class ResumeSync {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #visibility = inject(AppVisibility);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);
  readonly #sessions = inject(SessionSync);
  readonly #lists = inject(SessionListSync);
  readonly #subscriptions = inject(SessionSubscriptions);
  readonly #injector = inject(Injector);
  readonly #destroyRef = inject(DestroyRef);
  /** The fetch under way for each session, and the recovery that it belongs to, if any. */
  readonly #repairs = new Map<string, { recoveryId?: number }>();
  /** The `needsSync` at which a session's repair failed. It waits for a new reason, or the retry. */
  readonly #failed = new Map<string, number>();
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();
  #recovery?: Recovery;
  #lastId = 0;

  /** Recovers for the first time, and from then on follows the host. */
  async start(): Promise<void> {
    const hints = await this.#host.addListener('journalAdvanced', ({ serverId }) => {
      if (this.#recovery?.live !== false) void this.#executor.pull(serverId);
    });
    this.#executor.drained$
      .pipe(takeUntilDestroyed(this.#destroyRef))
      .subscribe((ledger) => this.#onDrained(ledger));
    this.#destroyRef.onDestroy(() => {
      void hints.remove();
      this.abortRecovery();
      this.#timers.forEach((timer) => clearTimeout(timer));
    });
    await this.beginRecovery();

    let last = this.#situation();
    const follow = (): void => {
      const now = this.#situation();
      if (now === last) return;
      last = now;
      untracked(
        () => void (this.#visibility.foreground() ? this.beginRecovery() : this.#executor.commit()),
      );
    };
    effect(follow, { injector: this.#injector });
  }

  /** Starts a recovery, or joins the one under way. It resolves once all that is stored here is back. */
  beginRecovery(): Promise<void> {
    if (this.#recovery) {
      // What brought the second call may be news to a first that is past its local steps.
      return this.#recovery.live ? this.#takeBack() : this.#recovery.local;
    }
    const id = ++this.#lastId;
    const local = this.#takeBack().finally(() => this.#goLive(id));
    this.#recovery = {
      id,
      local,
      live: false,
      limit: setTimeout(() => this.abortRecovery(), RECOVERY_MS),
    };
    return local;
  }

  /** Stores one session's repair and clears its mark, unless its recovery is over. */
  async completeRestSync(recoveryId: number | undefined, snapshot: SessionSnapshot): Promise<void> {
    if (recoveryId === undefined || recoveryId === this.#recovery?.id)
      await this.#sessions.store(snapshot);
  }

  completeRecovery(recoveryId: number): void {
    if (recoveryId === this.#recovery?.id) this.abortRecovery();
  }

  /** Goes live without waiting for the repairs. Their marks stay, and are tried again later. */
  abortRecovery(): void {
    clearTimeout(this.#recovery?.limit);
    for (const [key, { recoveryId }] of this.#repairs) {
      if (recoveryId === undefined) continue;
      this.#repairs.delete(key);
      this.#retryLater();
    }
    this.#recovery = undefined;
  }

  /** Changes when there is a reason to recover, or to checkpoint before a pause. */
  #situation(): string {
    const signedIn = this.#servers.signedIn().map(({ id, protocol }) => id + protocol);
    return [this.#visibility.foreground(), this.#status.state().online, signedIn].join();
  }

  async #takeBack(): Promise<void> {
    const heads: [string, Position | undefined][] = [];
    for (const serverId of this.#servers.opened)
      heads.push([serverId, (await this.#host.getJournalHead({ serverId })).head]);
    for (const [serverId, head] of heads) if (head) await this.#executor.replay(serverId, head);
    await this.#executor.commit();
    await this.#executor.run((ledger) => this.#dispatcher.resume(ledger));
    await this.#status.refresh();
  }

  #goLive(id: number): void {
    for (const serverId of this.#servers.opened) void this.#executor.pull(serverId);
    if (this.#recovery?.id !== id) return;
    this.#recovery.live = true;
    this.#failed.clear();
    void this.#executor.run(async (ledger) => {
      for (const [key, { serverId, sessionId }] of ledger.sessions) {
        if (this.#subscriptions.has(key)) ledger.changeSession(serverId, sessionId, marked);
      }
      const lists = this.#listed().map((serverId) =>
        this.#lists.refresh(serverId, () => this.#recovery?.id === id),
      );
      void Promise.allSettled([...lists, ...this.#repair(ledger, id)]).then(() =>
        this.completeRecovery(id),
      );
    });
  }

  #onDrained(ledger: WorkState): void {
    if (this.#recovery?.live === false) return ledger.reconnected.clear();
    if (ledger.reconnected.size > 0 && !this.#recovery) void this.beginRecovery();
    else void this.#repair(ledger);
    for (const serverId of [...ledger.staleLists, ...ledger.reconnected]) {
      if (!this.#listed().includes(serverId)) continue;
      this.#later(`list ${serverId}`, LIST_DELAY_MS, () =>
        this.#lists.refresh(serverId).catch(() => this.#retryLater()),
      );
    }
    ledger.staleLists.clear();
    ledger.reconnected.clear();
  }

  #repair(ledger: WorkState, recoveryId?: number): Promise<void>[] {
    this.#dispatcher.repair(ledger);
    return [...ledger.sessions]
      .filter(
        ([key, { serverId, needsSync }]) =>
          needsSync > 0 &&
          this.#failed.get(key) !== needsSync &&
          !this.#repairs.has(key) &&
          this.#servers.opened.includes(serverId),
      )
      .map(([, session]) => this.#repairSession(session, recoveryId));
  }

  async #repairSession(session: SessionState, recoveryId?: number): Promise<void> {
    const key = sessionKey(session.serverId, session.sessionId);
    const repair = { recoveryId };
    this.#repairs.set(key, repair);
    try {
      await this.completeRestSync(recoveryId, await this.#sessions.fetch(session));
      this.#failed.delete(key);
    } catch {
      this.#failed.set(key, session.needsSync);
      this.#retryLater();
    }
    if (this.#repairs.get(key) !== repair) return;
    this.#repairs.delete(key);
    // Again, if a reason to fetch arrived during the fetch.
    await this.#executor.run(async (ledger) => void this.#repair(ledger));
  }

  #listed(): string[] {
    return this.#servers
      .signedIn()
      .flatMap(({ id, protocol }) => (protocol === 'session' ? id : []));
  }

  #retryLater(): void {
    this.#later('retry', RECOVERY_MS, () => this.#visibility.foreground() && this.beginRecovery());
  }

  #later(name: string, ms: number, run: () => unknown): void {
    if (this.#timers.has(name) || this.#destroyRef.destroyed) return;
    this.#timers.set(
      name,
      setTimeout(() => this.#timers.delete(name) && run(), ms),
    );
  }
}
