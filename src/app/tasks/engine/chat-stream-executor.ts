import { DestroyRef, inject, Injectable, signal } from '@angular/core';
import { Subject } from 'rxjs';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database } from '../../storage/database';
import { Serial } from '../../storage/serial';
import { PENDING_TASKS, POSITIONS, SESSIONS } from '../../storage/tables';
import type { Position } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamCoordinator } from './chat-stream-coordinator';
import { checkpointStatements } from './checkpoint';
import { WorkState, sessionKey, type Work } from './work-state';
import { yieldToBrowser } from '../../common/yield-to-browser';

const CHECKPOINT_MS = 10_000;
const PUBLISH_MS = 50;

/**
 * Pulls the journal, folds it into the ledger, and checkpoints. Everything that touches the ledger
 * runs in its one queue, so a checkpoint always stores drafts together with the position they cover.
 */
@Injectable({ providedIn: 'root' })
export class ChatStreamExecutor {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #visibility = inject(AppVisibility);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #queue = new Serial();
  readonly #ledger = new WorkState();
  readonly #applied = new Map<string, Position>();
  readonly #acknowledged = new Map<string, Position>();
  readonly #due = new Set<string>();
  readonly #drained = new Subject<WorkState>();
  readonly #saveFailed = signal(false);
  #stored: Work = this.#ledger.snapshot();
  #timer?: ReturnType<typeof setTimeout>;

  /** Emits, inside the queue, each time a journal has been read as far as it was asked. */
  readonly drained$ = this.#drained.asObservable();

  /** The last checkpoint failed. Nothing is acknowledged until one succeeds. */
  readonly saveFailed = this.#saveFailed.asReadonly();

  constructor() {
    inject(DestroyRef).onDestroy(() => clearTimeout(this.#timer));
  }

  /** Reads the last checkpoint. */
  load(): Promise<void> {
    return this.run(async ({ tasks, sessions, broken }) => {
      for (const row of await this.#db.query(PENDING_TASKS.select('ORDER BY rowid'))) {
        const task = PENDING_TASKS.read(row);
        tasks.set(task.requestId, task);
        if (task.needsSync) broken.add(task.requestId);
      }
      for (const row of await this.#db.query(SESSIONS.select())) {
        const session = SESSIONS.read(row);
        sessions.set(sessionKey(session.serverId, session.sessionId), session);
      }
      for (const row of await this.#db.query(POSITIONS.select())) {
        const { serverId, ...position } = POSITIONS.read(row);
        this.#applied.set(serverId, position);
      }
      this.#stored = this.#ledger.snapshot();
    });
  }

  /** Runs a job on the ledger, between pages of the journal, and publishes the result. */
  run<T>(job: (ledger: WorkState) => Promise<T>): Promise<T> {
    return this.#queue.run(() => job(this.#ledger).finally(() => this.#publish()));
  }

  /** Changes the ledger and checkpoints. If that fails, the change stays for the next checkpoint. */
  commit(change: (ledger: WorkState) => void = () => undefined): Promise<void> {
    return this.run(async (ledger) => {
      change(ledger);
      await this.#checkpoint();
    });
  }

  /** Reads an account's journal to its end. Hints that come while one waits its turn add nothing. */
  async pull(serverId: string): Promise<void> {
    if (this.#due.has(serverId)) return;
    this.#due.add(serverId);
    await this.run(() => {
      this.#due.delete(serverId);
      return this.#drain(serverId);
    });
  }

  /** Reads an account's journal as far as `through`. */
  replay(serverId: string, through: Position): Promise<void> {
    return this.run(() => this.#drain(serverId, through));
  }

  async #drain(serverId: string, through?: Position): Promise<void> {
    if (!this.#servers.opened.includes(serverId)) return;
    let published = performance.now();
    for (;;) {
      const { entries, last, more } = await this.#host.readJournal({
        serverId,
        after: this.#applied.get(serverId),
        through,
      });
      for (const entry of entries) this.#ledger.apply(serverId, entry);
      if (last) this.#applied.set(serverId, last);
      if (!last || !more) break;
      if (performance.now() - published > PUBLISH_MS) {
        this.#publish();
        published = performance.now();
      }
      await yieldToBrowser();
    }
    if (this.#ledger.urgent) {
      // An ended task leaves with the checkpoint, so watchers must see it first. Anything else
      // that is urgent, such as a refusal, is shown only once it is stored.
      if ([...this.#ledger.tasks.values()].some(({ ending }) => ending)) this.#publish();
      await this.#checkpoint();
    } else if (this.#applied.get(serverId) !== this.#acknowledged.get(serverId)) {
      this.#checkpointLater();
    }
    this.#drained.next(this.#ledger);
  }

  async #checkpoint(): Promise<void> {
    const ledger = this.#ledger;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    ledger.urgent = false;
    const positions = [...this.#applied].filter(
      ([id, position]) => this.#acknowledged.get(id) !== position,
    );
    try {
      await this.#db.write([
        ...ledger.statements,
        ...checkpointStatements(this.#stored, ledger, this.#conversations.all().values(), (id) =>
          this.#visibility.sees(id),
        ),
        ...positions.map(([serverId, position]) => POSITIONS.insert({ serverId, ...position })),
      ]);
    } catch (error) {
      console.error('The checkpoint failed', error);
      this.#saveFailed.set(true);
      return this.#checkpointLater();
    }
    this.#saveFailed.set(false);
    ledger.statements = [];
    for (const [id, { ending }] of ledger.tasks) if (ending) ledger.tasks.delete(id);
    this.#stored = ledger.snapshot();
    for (const [serverId, through] of positions) {
      if (this.#servers.opened.includes(serverId))
        await this.#host.acknowledge({ serverId, through });
      this.#acknowledged.set(serverId, through);
    }
  }

  #checkpointLater(): void {
    this.#timer ??= setTimeout(() => void this.commit(), CHECKPOINT_MS);
  }

  #publish(): void {
    this.#coordinator.publish(this.#ledger.snapshot());
  }
}
