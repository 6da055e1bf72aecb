import { Component, computed, inject, model, signal } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { arrowUpOutline, chatbubbleOutline, folderOutline } from 'ionicons/icons';
import type { AgentSession, Folder } from '../../../protocol/task-api';
import { Attempt } from '../../common/attempt';
import { AttemptStatus } from '../../common/attempt-status';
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
  imports: [AttemptStatus, IonIcon, WorktreeChoice],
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
      font-size: min(1.75rem, 10vw);
    }
    img {
      border-radius: 14px;
    }
    .part {
      padding: 4px;
      outline: none;
    }
  `,
})
export class ChatSetup {
  readonly start = model.required<DraftStart>();

  protected readonly servers = inject(Servers);
  protected readonly server = computed(() => this.servers.get(this.start().serverId));
  protected readonly agent = computed(() => agentOf(this.server(), this.start().agent));
  protected readonly icons = { arrowUpOutline, chatbubbleOutline, folderOutline };
  /** The folders that lead from a root to the one that is listed. */
  protected readonly trail = signal<readonly string[]>([]);
  protected readonly listing = new Attempt();
  protected readonly places = signal<readonly Place[] | undefined>(undefined);
  readonly #discovery = inject(Discovery);

  protected reset(serverId: string, agent?: string): void {
    this.#closeList();
    this.start.set({ serverId, agent });
  }

  /** The settings stay, since they belong to the agent and not to the folder. */
  protected clearPlace(): void {
    this.#closeList();
    this.#place({});
  }

  /** Chooses the last folder of a trail, and lists what is in it. An empty trail lists the roots. */
  protected browse(trail: readonly string[]): Promise<void> {
    const folder = trail.at(-1);
    if (folder || this.trail().length) this.#place({ folder });
    this.trail.set(trail);
    return this.#list(async (serverId, agent) =>
      (await this.#discovery.folders(serverId, agent, folder)).map(placeOfFolder),
    );
  }

  protected listSessions(): Promise<void> {
    this.trail.set([]);
    return this.#list(async (serverId, agent) =>
      (await this.#discovery.sessions(serverId, agent)).map(placeOfSession),
    );
  }

  protected choose({ name, folder, agentSession }: Place): void {
    if (!agentSession) return void this.browse([...this.trail(), folder]);
    this.#place({ folder, agentSession, agentSessionTitle: name });
    this.#closeList();
  }

  #place(place: Partial<DraftStart>): void {
    this.start.update(({ serverId, agent, settings }) => ({ serverId, agent, settings, ...place }));
  }

  #closeList(): void {
    this.listing.cancel();
    this.places.set(undefined);
    this.trail.set([]);
  }

  #list(fetch: (serverId: string, agent: string) => Promise<Place[]>): Promise<void> {
    this.listing.cancel();
    this.places.set(undefined);
    return this.listing.run(async (signal) => {
      const places = await fetch(this.start().serverId, this.agent()?.id ?? '');
      if (!signal.aborted) this.places.set(places);
    });
  }
}
