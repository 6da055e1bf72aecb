import { computed, effect, inject, Injectable, signal } from '@angular/core';
import type { AgentInfo } from '../../protocol/task-api';
import { Database } from '../storage/database';
import type { Server } from '../storage/records';
import { SERVERS } from '../storage/tables';
import { STREAM_HOST } from '../stream-host/stream-host';
import { HostStatus } from './host-status';
import { LastAnswers } from './last-answers';
import { Secrets, type Credentials } from './secrets';

/** Finds a server's agent by its id. With no id, it finds the default agent. */
export function agentOf(server: Server | undefined, id?: string): AgentInfo | undefined {
  return server?.agents.find((agent) => (id ? agent.id === id : agent.default));
}

/** Whether a server holds its users' conversations, so that all their devices share them. */
export function keepsConversations(server?: Pick<Server, 'features'>): boolean {
  return server?.features.includes('conversations') ?? false;
}

/** The accounts that the app knows, and their settings in the host. */
@Injectable({ providedIn: 'root' })
export class Servers {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #secrets = inject(Secrets);
  readonly #status = inject(HostStatus);
  readonly #lastAnswers = inject(LastAnswers);
  readonly #all = signal<readonly Server[]>([]);
  readonly #opened = new Set<string>();

  readonly all = this.#all.asReadonly();
  readonly signedIn = computed(() => this.all().filter(({ signedOut }) => !signedOut));

  constructor() {
    this.#db.observe(SERVERS.name, () => this.#load());
    const stored = new Map<string, number>();
    effect(() => {
      for (const [id, { tokenRevision }] of Object.entries(this.#status.state().accounts)) {
        if (tokenRevision !== (stored.get(id) ?? 0) && this.get(id))
          void this.#saveRefreshedTokens(id);
        stored.set(id, tokenRevision);
      }
    });
  }

  get(id: string | undefined): Server | undefined {
    return this.all().find((server) => server.id === id);
  }

  /** The accounts that the host has open. */
  get opened(): string[] {
    return [...this.#opened];
  }

  /** Loads the accounts, and configures the stream host with each one that is signed in. */
  async open(): Promise<void> {
    await this.#load();
    for (const server of this.all()) {
      if (server.signedOut) {
        // The app may have died half-way through the sign-out.
        await this.close(server.id).catch(console.error);
        continue;
      }
      await this.#configure(server, await this.#secrets.get(server.id));
      await this.#secrets.migrate(server.id);
    }
  }

  /** Stores an account, or a change to one, and tells the host. */
  async save(server: Server, credentials?: Partial<Credentials>): Promise<void> {
    const all = { ...(await this.#secrets.get(server.id)), ...credentials };
    await this.#configure(server, all);
    if (credentials) await this.#secrets.set(server.id, all);
    if (credentials) this.#lastAnswers.note(server.id);
    await this.#db.write([this.get(server.id) ? SERVERS.update(server) : SERVERS.insert(server)]);
  }

  /** Drops an account's tokens and journal. Its conversations stay, hidden. */
  async signOut(id: string): Promise<void> {
    await this.#db.write([SERVERS.update({ id, signedOut: true })]);
    await this.close(id);
  }

  /** Has the host let go of an account, and deletes its tokens. */
  async close(id: string): Promise<void> {
    this.#opened.delete(id);
    await this.#host.forget({ serverId: id });
    await this.#secrets.delete(id);
  }

  async #configure(server: Server, credentials: Credentials): Promise<void> {
    await this.#host.configure({
      ...credentials,
      serverId: server.id,
      baseUrl: server.baseUrl,
      allowCleartext: server.allowCleartext,
      canCancel: server.features.includes('cancel'),
      takesConversationId: server.protocols.includes('task'),
      sessions: server.protocol === 'session',
      conversations: keepsConversations(server),
    });
    this.#opened.add(server.id);
  }

  async #saveRefreshedTokens(serverId: string): Promise<void> {
    const { headers } = await this.#secrets.get(serverId);
    await this.#secrets.set(serverId, { headers, ...(await this.#host.getTokens({ serverId })) });
  }

  async #load(): Promise<void> {
    this.#all.set(
      (await this.#db.query(SERVERS.select('ORDER BY rowid'))).map((row) => SERVERS.read(row)),
    );
  }
}
