import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Access } from '../../gateway/store/access.ts';
import { Database } from '../../gateway/store/database.ts';
import type { GatewayProcess } from '../support/gateway-process.ts';

/** The gateway allows ten a minute from one address. */
const PAIRINGS_BETWEEN_RESTARTS = 8;

/** What a restore has undone. */
export interface Rollback {
  /** The texts of the tasks that the gateway had heard of, and that had not ended in the backup. */
  readonly texts: string[];
  /** The backup's conversations, by id. */
  readonly rows: Map<string, any>;
}

/** The gateway, as the campaign abuses it and asks it what it holds. */
export class ChaosGateway {
  readonly kills: number[] = [];
  /** Rises whenever the devices' tokens may have stopped working. */
  revocations = 0;
  readonly #process: GatewayProcess;
  readonly #store: string;
  readonly #backup: string;
  #pairings = 0;
  #pairedSinceBackup = false;

  constructor(process: GatewayProcess) {
    this.#process = process;
    this.#store = join(process.data, 'gateway.db');
    this.#backup = join(process.data, 'backup.db');
  }

  get url(): string {
    return this.#process.url;
  }

  async kill(): Promise<void> {
    this.kills.push(Date.now());
    this.#pairings = 0;
    await this.#process.restart();
  }

  revoke(): void {
    this.revocations++;
    this.#withAccess((access) => access.devices().forEach(({ id }) => access.revoke(id)));
  }

  async newCode(): Promise<string> {
    // A restart also forgets how many pairings were tried, which a real user would wait out.
    if (this.#pairings === PAIRINGS_BETWEEN_RESTARTS) await this.kill();
    this.#pairings++;
    this.#pairedSinceBackup = true;
    return this.#withAccess((access) => access.newCode('owner'));
  }

  /** Copies the store while it serves. */
  backUp(): void {
    rmSync(this.#backup, { force: true });
    using store = new DatabaseSync(this.#store, { timeout: 5000 });
    store.prepare('VACUUM INTO ?').run(this.#backup);
    this.#pairedSinceBackup = false;
  }

  /** Kills it and puts the backup in place. `onUndone` runs before it starts again. */
  async restore(onUndone: (rollback: Rollback) => void): Promise<void> {
    this.kills.push(Date.now());
    await this.#process.kill();
    onUndone(this.#rollback());
    for (const suffix of ['-wal', '-shm']) rmSync(this.#store + suffix, { force: true });
    copyFileSync(this.#backup, this.#store);
    if (this.#pairedSinceBackup) this.revocations++;
    await this.#process.restart();
  }

  /** Every row of its list, tombstones too, by id. */
  async rows(): Promise<Map<string, any>> {
    const rows = await this.#pages('conversations', 'conversations');
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** A conversation's tasks, in order. */
  async tasks(id: string): Promise<any[]> {
    const tasks = await this.#pages(`conversations/${id}/tasks`, 'tasks');
    return tasks.sort((a, b) => a.order - b.order);
  }

  async #pages(path: string, field: string, since = 0): Promise<any[]> {
    const headers = { authorization: `Bearer ${this.#process.token}` };
    const response = await fetch(`${this.url}${path}?since=${since}`, { headers });
    const page: any = await response.json();
    if (!response.ok) throw new Error(`${path}: ${page.error}`);
    return page.more
      ? [...page[field], ...(await this.#pages(path, field, page.rev))]
      : page[field];
  }

  #rollback(): Rollback {
    using store = new DatabaseSync(this.#store);
    store.prepare('ATTACH ? AS backup').run(this.#backup);
    const texts = store.prepare(
      `SELECT text FROM main.tasks WHERE id NOT IN (SELECT id FROM backup.tasks WHERE ended_at NOT NULL)
      UNION SELECT text FROM backup.tasks WHERE ended_at IS NULL`,
    );
    const rows = store.prepare('SELECT * FROM backup.conversations').all();
    return {
      texts: texts.all().map(({ text }) => JSON.parse(String(text))),
      rows: new Map(rows.map((row) => [String(row['key']), row])),
    };
  }

  #withAccess<T>(work: (access: Access) => T): T {
    const db = new Database(this.#process.data);
    try {
      return work(new Access(db));
    } finally {
      db.close();
    }
  }
}
