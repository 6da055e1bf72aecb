import { inject, Injectable, signal } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { buffer, defer, distinct, EMPTY, expand, from, mergeMap, sampleTime, Subject } from 'rxjs';
import { yieldToBrowser } from '../../common/yield-to-browser';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database, type Statement } from '../../storage/database';
import { Serial } from '../../storage/serial';
import { PENDING_TASKS, POSITIONS } from '../../storage/tables';
import {
  EVERY_STREAM,
  type JournalEntry,
  type JournalPage,
  type Position,
} from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ChatStreamCoordinator } from './chat-stream-coordinator';
import { checkpointStatements } from './checkpoint';
import { deadline } from './operators';
import { Adapters } from './protocol-adapter';
import { TypedMessages } from './typed-messages';
import { WorkState, type Change, type Effect, type Work } from './work-state';

const CHECKPOINT_MS = 10_000;
const PUBLISH_MS = 50;

/** The work, as a job sees it while it has its turn in the executor's queue. */
export interface WorkTurn extends Work {
  apply(change: Change): void;
  /** Applies a journal entry, or something that the user did in the shape of one. */
  fold(serverId: string, entry: JournalEntry): void;
  /** Drops tasks and streams whose rows the job has deleted. */
  remove: WorkState['remove'];
  /** Folds an account's journal, to its end or as far as `through`, and returns the effects. */
  read(serverId: string, through?: Position): Promise<Effect[]>;
  checkpoint(): Promise<void>;
  /** Shows the work now. The end of the turn does that too. */
  publish(): void;
}

/**
 * Pulls the journal, folds it into the work, and checkpoints. Everything that touches the work runs
 * in one queue, so a checkpoint always stores the drafts together with the position that they cover.
 */
@Injectable({ providedIn: 'root' })
export class ChatStreamExecutor {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #adapters = inject(Adapters);
  readonly #conversations = inject(ConversationRepository);
  readonly #visibility = inject(AppVisibility);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #typed = inject(TypedMessages);
  readonly #queue = new Serial();
  readonly #work = new WorkState();
  /** How far each account's journal has been folded, and how far it has been acknowledged. */
  readonly #applied = new Map<string, Position>();
  readonly #acknowledged = new Map<string, Position>();
  readonly #effects = new Subject<Effect>();
  readonly #turnEnded = new Subject<void>();
  readonly #unsaved = new Subject<void>();
  readonly #saving = new Subject<void>();
  readonly #saveFailed = signal(false);
  /** The work as the database has it, and what else the next checkpoint must write. */
  #stored: Work = this.#work.snapshot();
  #statements: Statement[] = [];

  readonly #turn: WorkTurn = {
    tasks: this.#work.tasks,
    streams: this.#work.streams,
    apply: (change) => this.#apply(change),
    fold: (serverId, entry) => this.#fold(serverId, entry),
    remove: (matches) => this.#work.remove(matches),
    read: (serverId, through) => this.#read(serverId, through),
    checkpoint: () => this.#checkpoint(),
    publish: () => this.#publish(),
  };

  /** The repairs and recoveries that each turn has asked for, at its end and without repeats. */
  readonly effects$ = this.#effects.pipe(
    buffer(this.#turnEnded),
    mergeMap((effects) => from(effects).pipe(distinct((effect) => JSON.stringify(effect)))),
  );

  /** The last checkpoint failed. Nothing is acknowledged until one succeeds. */
  readonly saveFailed = this.#saveFailed.asReadonly();

  constructor() {
    this.#unsaved
      .pipe(deadline(CHECKPOINT_MS, this.#saving), takeUntilDestroyed())
      .subscribe(() => void this.commit());
  }

  /** Reads the last checkpoint. */
  load(): Promise<void> {
    return this.run(async () => {
      const rows = await this.#db.query(PENDING_TASKS.select('ORDER BY rowid'));
      this.#work.put({ tasks: rows.map((row) => PENDING_TASKS.read(row)) });
      for (const { sharing } of this.#adapters.all)
        this.#work.put({ streams: await sharing?.load() });
      for (const row of await this.#db.query(POSITIONS.select())) {
        const { serverId, ...position } = POSITIONS.read(row);
        this.#applied.set(serverId, position);
      }
      this.#stored = this.#work.snapshot();
    });
  }

  /** Gives a job its turn, and then publishes the work. */
  run<T>(job: (work: WorkTurn) => Promise<T>): Promise<T> {
    return this.#queue.run(() =>
      job(this.#turn).finally(() => {
        this.#publish();
        this.#turnEnded.next();
      }),
    );
  }

  /** Changes the work and checkpoints. If that fails, the change stays for the next checkpoint. */
  commit(change?: (work: WorkTurn) => void): Promise<void> {
    return this.run((work) => {
      change?.(work);
      return work.checkpoint();
    });
  }

  /** Reads an account's journal to its end, and checkpoints if a fold has asked for that. */
  pull(serverId: string): Promise<void> {
    return this.run(async (work) => {
      const effects = await work.read(serverId);
      if (effects.some(({ kind }) => kind === 'checkpoint')) await work.checkpoint();
      else if (this.#applied.get(serverId) !== this.#acknowledged.get(serverId))
        this.#unsaved.next();
    });
  }

  async #read(serverId: string, through?: Position): Promise<Effect[]> {
    const effects: Effect[] = [];
    if (!this.#servers.opened.includes(serverId)) return effects;
    const foldPage = async ({ entries, last }: JournalPage): Promise<void> => {
      // Nothing may fail once the folding has begun, or a page would be applied twice.
      for (const entry of entries) {
        if (entry.kind === 'message')
          effects.push(...this.#apply(await this.#typed.adopt(entry.request, this.#work)));
      }
      effects.push(...entries.flatMap((entry) => this.#fold(serverId, entry)));
      if (last) this.#applied.set(serverId, last);
    };
    const nextPage = async (): Promise<JournalPage> => {
      const page = await this.#host.readJournal({
        serverId,
        after: this.#applied.get(serverId),
        through,
      });
      await foldPage(page);
      return page;
    };
    await defer(nextPage)
      .pipe(
        expand(({ last, more }) => (last && more ? yieldToBrowser().then(nextPage) : EMPTY)),
        // A long backlog appears bit by bit, instead of all at once at the end.
        sampleTime(PUBLISH_MS),
      )
      .forEach(() => this.#publish());
    return effects;
  }

  #fold(serverId: string, entry: JournalEntry): Effect[] {
    const work = this.#work;
    const named =
      entry.stream === EVERY_STREAM ? [...work.tasks.values()] : [work.tasks.get(entry.stream)];
    return [
      ...named.flatMap((task) =>
        task?.serverId === serverId && !task.ending
          ? this.#apply(this.#adapters.of(task).foldTask(task, entry, work))
          : [],
      ),
      ...this.#adapters.all.flatMap(({ sharing }) =>
        sharing ? this.#apply(sharing.fold(serverId, entry, work)) : [],
      ),
    ];
  }

  #apply(change: Change): readonly Effect[] {
    const { effects = [] } = change;
    this.#work.put(change);
    for (const effect of effects) {
      if (effect.kind === 'checkpoint') this.#statements.push(...(effect.statements ?? []));
      else this.#effects.next(effect);
    }
    return effects;
  }

  async #checkpoint(): Promise<void> {
    const hasEnded = (each: object): boolean => 'ending' in each && each.ending !== undefined;
    // An ended task leaves with the checkpoint, so watchers must see it first. Anything else, such
    // as a refusal, is normally shown after it has been stored.
    if ([...this.#work.tasks.values()].some(hasEnded)) this.#publish();
    this.#saving.next();
    const positions = [...this.#applied].filter(
      ([id, position]) => this.#acknowledged.get(id) !== position,
    );
    try {
      await this.#db.write([
        ...this.#statements,
        ...checkpointStatements(this.#stored, this.#work, {
          adapters: this.#adapters,
          conversations: this.#conversations.all().values(),
          isSeen: (id) => this.#visibility.sees(id),
        }),
        ...positions.map(([serverId, position]) => POSITIONS.insert({ serverId, ...position })),
      ]);
    } catch (error) {
      console.error('The checkpoint failed', error);
      this.#saveFailed.set(true);
      return this.#unsaved.next();
    }
    this.#saveFailed.set(false);
    this.#statements = [];
    this.#work.remove(hasEnded);
    this.#stored = this.#work.snapshot();
    for (const [serverId, through] of positions) {
      if (this.#servers.opened.includes(serverId))
        await this.#host.acknowledge({ serverId, through });
      this.#acknowledged.set(serverId, through);
    }
  }

  #publish(): void {
    this.#coordinator.publish(this.#work.snapshot());
  }
}
