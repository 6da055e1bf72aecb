import { Component, computed, inject, model, signal } from '@angular/core';
import type { AgentSession, Folder } from '../../../protocol/task-api';
import { Attempt } from '../../common/attempt';
import { Discovery } from '../../servers/discovery';
import { agentOf, Servers } from '../../servers/servers';
import type { DraftStart } from '../../storage/records';
import { WorktreeChoice } from './worktree-choice';

/** One thing that can be chosen: a folder, or a session in its folder. */
interface Place {
  readonly name: string;
  readonly folder: string;
  readonly agentSession?: string;
}

const placeOfFolder = ({ name, path }: Folder): Place => ({ name, folder: path });

function placeOfSession({ id, title, folder }: AgentSession): Place {
  return { name: title ?? id, folder, agentSession: id };
}

/** The empty chat, where its server, agent and folder are chosen. */
@Component({
  selector: 'hf-chat-setup',
  imports: [WorktreeChoice],
  templateUrl: './chat-setup.html',
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 14px;
      max-width: 26rem;
      margin: 9vh auto 0;
    }
    h2,
    p {
      margin: 0;
      overflow-wrap: anywhere;
    }
    h2 {
      font-size: 1.75rem;
    }
    img {
      border-radius: 14px;
    }
    .part {
      padding: 4px;
    }
  `,
})
export class ChatSetup {
  readonly start = model.required<DraftStart>();

  protected readonly servers = inject(Servers);
  protected readonly server = computed(() => this.servers.get(this.start().serverId));
  protected readonly agent = computed(() => agentOf(this.server(), this.start().agent));
  protected readonly listing = new Attempt();
  protected readonly places = signal<readonly Place[] | undefined>(undefined);
  readonly #discovery = inject(Discovery);

  protected reset(serverId: string, agent?: string): void {
    this.places.set(undefined);
    this.start.set({ serverId, agent });
  }

  /** The settings stay, since they belong to the agent and not to the folder. */
  protected clearPlace(): void {
    this.places.set(undefined);
    this.start.update(({ serverId, agent, settings }) => ({ serverId, agent, settings }));
  }

  protected listFolders(path?: string): Promise<void> {
    return this.#list(async (serverId, agent) =>
      (await this.#discovery.folders(serverId, agent, path)).map(placeOfFolder),
    );
  }

  protected listSessions(): Promise<void> {
    return this.#list(async (serverId, agent) =>
      (await this.#discovery.sessions(serverId, agent)).map(placeOfSession),
    );
  }

  protected choose({ name, folder, agentSession }: Place): void {
    const agentSessionTitle = agentSession && name;
    const place = { folder, agentSession, agentSessionTitle, worktree: undefined };
    this.start.update((start) => ({ ...start, ...place }));
    if (agentSession) this.places.set(undefined);
    else void this.listFolders(folder);
  }

  #list(fetch: (serverId: string, agent: string) => Promise<Place[]>): Promise<void> {
    return this.listing.run(async () =>
      this.places.set(await fetch(this.start().serverId, this.agent()?.id ?? '')),
    );
  }
}
