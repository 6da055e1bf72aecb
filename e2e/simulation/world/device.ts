import {
  enableProdMode,
  ErrorHandler,
  type ApplicationRef,
  type ProviderToken,
} from '@angular/core';
import { createApplication } from '@angular/platform-browser';
import { DatabaseSync } from 'node:sqlite';
import { Dialogs } from '../../../src/app/common/dialogs.ts';
import { Startup } from '../../../src/app/lifecycle/startup.ts';
import { LOAD_SQLITE } from '../../../src/app/storage/database.ts';
import type { Sqlite } from '../../../src/app/storage/sqlite.ts';
import { STREAM_HOST } from '../../../src/app/stream-host/stream-host.ts';
import { systemClock } from '../../../src/app/stream-host/web/clock.ts';
import { WebHost } from '../../../src/app/stream-host/web/web-host.ts';
import { ChatStreamCoordinator } from '../../../src/app/tasks/engine/chat-stream-coordinator.ts';
import type { Work } from '../../../src/app/tasks/engine/work-state.ts';
import type { Browser } from '../platform/browser.ts';
import { FULL } from '../platform/disk.ts';
import type { GatewayMachine } from './gateway-machine.ts';
import { Link } from './link.ts';
import { Process, type World } from './world.ts';

enableProdMode();

const REOPEN_MS = [300, 60_000] as const;
const NO_FILES = {
  write: async () => undefined,
  read: async () => undefined,
  prune: async () => undefined,
};
/** The user agrees to whatever is asked. */
const DIALOGS = {
  confirm: async () => true,
  tell: async () => undefined,
  toast: async () => false,
};

/** The real engine, sync and browser host on real SQLite. Its user opens it again after each death. */
export class Device implements Browser {
  skew = 0;
  diskFull = false;
  diesIn?: number;
  hidden = false;
  onStateChange?: Browser['onStateChange'];
  process!: Process;
  /** Told of each state that its screens could show. */
  onWork?: (work: Work) => void;
  /** Told just before its state is lost. */
  onDeath?: () => void;
  readonly storage = new Map<string, string>();
  readonly stored = new DatabaseSync(':memory:');
  readonly link: Link;
  /** What it did that the design forbids. */
  readonly breaches: string[] = [];
  #app?: ApplicationRef;
  #host?: WebHost;
  #lives = 0;

  constructor(
    readonly name: string,
    readonly world: World,
    gateway: GatewayMachine,
  ) {
    this.link = new Link(name, world, gateway);
  }

  get fetch(): typeof fetch {
    return this.link.fetch;
  }

  get isUp(): boolean {
    return this.#app !== undefined;
  }

  get<T>(token: ProviderToken<T>): T {
    return this.process.run(() => this.#app!.injector.get(token));
  }

  all(sql: string, ...values: any[]): any[] {
    return this.stored.prepare(sql).all(...values);
  }

  async start(): Promise<void> {
    const process = (this.process = new Process(this.world, this, this.#lives++));
    [this.hidden, this.onStateChange] = [false, undefined];
    process.onDeath(() => {
      this.onDeath?.();
      this.#app = undefined;
      this.link.cut();
      this.world.outside.after(process.dice.span(...REOPEN_MS), () => void this.start());
    });
    await process.run(async () => {
      const app = await createApplication({
        providers: [
          { provide: STREAM_HOST, useValue: this.#newHost() },
          { provide: LOAD_SQLITE, useValue: async () => this.#sqliteOf(process) },
          { provide: Dialogs, useValue: DIALOGS },
          { provide: ErrorHandler, useValue: { handleError: console.error } },
        ],
      });
      process.release(() => app.destroy());
      const startup = app.injector.get(Startup);
      await startup.start();
      if (startup.state() !== 'ready') return process.kill();
      if (process.alive) this.#app = app;
      app.injector
        .get(ChatStreamCoordinator)
        .work$.subscribe((work) => process.alive && this.onWork?.(work));
      this.world.log(this.name, 'is up');
    });
  }

  setOnline(online: boolean): void {
    this.link.up = online;
    if (!online) this.link.cut();
    if (this.process.alive) this.process.run(() => this.#host!.setOnline(online));
  }

  setHidden(hidden: boolean): void {
    this.hidden = hidden;
    if (!this.process.alive) return;
    this.process.run(() => {
      this.#host!.setForeground(!hidden);
      this.onStateChange?.({ isActive: !hidden });
    });
  }

  #newHost(): WebHost {
    const host = (this.#host = new WebHost(NO_FILES, systemClock));
    host.setOnline(this.link.up);
    const acknowledge = host.acknowledge.bind(host);
    host.acknowledge = (options) => {
      const { epoch, seq } = options.through;
      if (
        this.all('SELECT 1 FROM journal_positions WHERE epoch = ? AND seq >= ?', epoch, seq)
          .length === 0
      )
        this.breaches.push('acknowledged its journal ahead of its database');
      return acknowledge(options);
    };
    return host;
  }

  #sqliteOf(process: Process): Sqlite {
    const { stored, world } = this;
    const statements = new Map<string, ReturnType<DatabaseSync['prepare']>>();
    const prepared = (sql: string) =>
      statements.get(sql) ?? statements.set(sql, stored.prepare(sql)).get(sql)!;
    const never = new Promise<never>(() => undefined);
    return {
      open: async () => undefined,
      query: async ({ statement, values }) => {
        if (process.dice.chance(0.2)) await process.sleep(process.dice.span(1, 20));
        return process.alive ? (prepared(statement).all(...values) as any) : never;
      },
      transact: async (set) => {
        await process.sleep(process.dice.span(1, 60));
        if (!process.survives()) return never;
        if (this.diskFull) {
          world.reach('a device could not commit');
          throw new Error(FULL);
        }
        stored.exec('BEGIN');
        try {
          for (const { statement, values } of set) prepared(statement).run(...values);
          stored.exec('COMMIT');
        } finally {
          if (stored.isTransaction) stored.exec('ROLLBACK');
        }
        return process.survives() ? undefined : never;
      },
    };
  }
}
