import { inject, Injectable, signal } from '@angular/core';
import * as z from 'zod/mini';
import { listOf } from '../../protocol/lenient';
import {
  DefaultModel,
  MAO_IMAGE_TYPES,
  SessionAgent,
  SessionUser,
} from '../../protocol/session-api';
import { AgentInfo, AgentSession, Folder, Identity, ServerInfo } from '../../protocol/task-api';
import type { Protocol, Server } from '../storage/records';
import { DeviceClient, listsDevices } from './device-client';
import { diagnose } from './diagnosis';
import { HostStatus } from './host-status';
import { hasCause, isUnreached, Rest, ServerProblem } from './rest';
import { keepsConversations, Servers } from './servers';

/** What kind of server is at an address. */
export type Offer = Pick<Server, 'name' | 'protocols' | 'features'>;

/** Who a token belongs to, and on which gateway. */
export type AccountIdentity = Pick<Server, 'user' | 'gatewayId'>;

/** The protocol for new conversations. An account keeps its own until the server keeps conversations. */
export function protocolFor(offer: Offer, known?: Server): Protocol {
  return keepsConversations(offer) ? 'task' : (known?.protocol ?? offer.protocols[0] ?? 'task');
}

/** The failures that mean that the server is reachable but does not have the route. */
const NO_ROUTE = ['not_found', 'unsupported', 'sign_in', 'refused_call', 'proxy_login'] as const;

/** The statuses with which a task server usually refuses an empty message. */
const BAD_MESSAGE = [400, 422];

export const agentPath = (agent: string): string => `agents/${encodeURIComponent(agent)}`;

function statusOf(error: unknown): number | undefined {
  return error instanceof ServerProblem ? error.status : undefined;
}

function ifNoRoute<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCause(error, ...NO_ROUTE)) return fallback;
    throw error;
  };
}

/** Asks a server what it is, who the user is there, and what its agents offer. */
@Injectable({ providedIn: 'root' })
export class Discovery {
  readonly #rest = inject(Rest);
  readonly #servers = inject(Servers);
  readonly #devices = inject(DeviceClient);
  readonly #status = inject(HostStatus);
  readonly #refused = signal<ReadonlySet<string>>(new Set());

  /** The accounts that the server, or a proxy, refused at their last connection test. */
  readonly refused = this.#refused.asReadonly();

  async offer(serverId: string): Promise<Offer> {
    const info = await this.#rest.call(serverId, 'info', ServerInfo).catch(ifNoRoute(undefined));
    const protocols = (['task', 'session'] as Protocol[]).filter((each) =>
      info?.protocols.includes(each),
    );
    if (info && protocols.length) return { name: info.name, protocols, features: info.features };

    const mao = await this.#rest
      .api(serverId, 'auth/features', z.object({}))
      .catch(ifNoRoute(undefined));
    if (mao) return { name: 'Mao', protocols: ['session'], features: ['password'] };

    await this.#postEmptyMessage(serverId).catch((error: unknown) => {
      // Some servers answer a missing token with 403.
      if (!hasCause(error, 'sign_in') && statusOf(error) !== 403) throw error;
    });
    return { name: '', protocols: ['task'], features: [] };
  }

  /** Checks the token, and returns whose it is. The name is empty if the server cannot say. */
  async identity(serverId: string, { protocols, features }: Offer): Promise<AccountIdentity> {
    if (!protocols.includes('task'))
      return { user: (await this.#rest.api(serverId, 'users/me', SessionUser)).username };
    const me = features.length
      ? await this.#rest.call(serverId, 'me', Identity).catch(ifNoRoute(undefined))
      : undefined;
    if (!me) await this.#postEmptyMessage(serverId);
    return { user: me?.user ?? '', gatewayId: me?.gateway_id };
  }

  async agents(serverId: string, { protocols, features }: Offer): Promise<AgentInfo[]> {
    if (protocols.includes('task')) {
      return features.includes('agents')
        ? this.#rest.call(serverId, 'agents', listOf(AgentInfo))
        : [];
    }
    const agents = await this.#rest.api(serverId, 'agents', listOf(SessionAgent));
    const model = await this.#rest
      .api(serverId, 'models/default', DefaultModel)
      .catch(ifNoRoute(undefined));
    const accepts = model && (model.supportsVision ? MAO_IMAGE_TYPES : []);
    return agents.map(({ id, name, isDefault }) => ({ id, name, default: isDefault, accepts }));
  }

  /** Tests the connection, and updates the stored account's features and agents. */
  async test(serverId: string): Promise<void> {
    this.forgetRefusal(serverId);
    await this.#refresh(serverId).catch((error: unknown) => {
      if (hasCause(error, 'refused_call', 'proxy_login', 'sign_in'))
        this.#refused.update((all) => new Set([...all, serverId]));
      throw error;
    });
  }

  /** Throws an error again, with its cause narrowed down if the address gave no answer. */
  async explain(baseUrl: string, error: unknown): Promise<never> {
    if (!isUnreached(error)) throw error;
    await this.#status.refresh();
    throw new ServerProblem(await diagnose(baseUrl, error.reason, this.#status.state().online));
  }

  forgetRefusal(serverId: string): void {
    this.#refused.update((all) => new Set([...all].filter((id) => id !== serverId)));
  }

  async #refresh(serverId: string): Promise<void> {
    const offer = await this.offer(serverId);
    const { gatewayId } = await this.identity(serverId, offer);
    const agents = await this.agents(serverId, offer);
    const server = this.#servers.get(serverId);
    // An empty list is not stored: a proxy may be hiding `/info`, and Stop needs the `cancel` feature.
    if (!server || server.signedOut || offer.features.length === 0) return;
    const { features, protocols } = offer;
    const protocol = protocolFor(offer, server);
    const current = { ...server, features, protocols, protocol, agents, gatewayId };
    if (JSON.stringify(current) !== JSON.stringify(server)) await this.#servers.save(current);
    // Listing the devices gives this one a name, which it could not give when it paired.
    if (listsDevices(current) && !listsDevices(server)) await this.#devices.list(serverId);
  }

  folders(serverId: string, agent: string, path?: string): Promise<Folder[]> {
    const query = path ? `?${new URLSearchParams({ path })}` : '';
    return this.#rest.call(serverId, `${agentPath(agent)}/folders${query}`, listOf(Folder));
  }

  sessions(serverId: string, agent: string): Promise<AgentSession[]> {
    return this.#rest.call(serverId, `${agentPath(agent)}/sessions`, listOf(AgentSession));
  }

  /** Checks for a task server by posting an empty message, which it refuses without running anything. */
  async #postEmptyMessage(serverId: string): Promise<void> {
    await this.#rest.call(serverId, 'message', z.unknown(), {}).catch(async (error: unknown) => {
      if (hasCause(error, 'not_found')) throw new ServerProblem('unsupported');
      if (!(error instanceof ServerProblem) || error.reason !== 'refused_call') throw error;
      const { status = 0, fromServer } = error;
      if (fromServer && BAD_MESSAGE.includes(status)) return;
      if (status === 403 || (!fromServer && !BAD_MESSAGE.includes(status))) throw error;
      // If another route gives the same status, the refusal came from a proxy.
      const other = await this.#rest.call(serverId, 'info', z.unknown()).catch(statusOf);
      if (other === status) throw error;
    });
  }
}
