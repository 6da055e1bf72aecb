import { inject, Injectable } from '@angular/core';
import { v4 as uuid } from 'uuid';
import { Login } from '../../protocol/session-api';
import { Pairing } from '../../protocol/task-api';
import type { Server } from '../storage/records';
import type { Tokens } from '../stream-host/definitions';
import { STREAM_HOST } from '../stream-host/stream-host';
import { tidy } from './address';
import { Discovery, protocolFor, type Offer } from './discovery';
import { hasCause, Rest, ServerProblem } from './rest';
import { Secrets } from './secrets';
import { keepsConversations, Servers } from './servers';

/** How to reach a server, before there is an account on it. */
export interface Route {
  readonly baseUrl: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly allowCleartext: boolean;
}

export type Proof =
  | { readonly code: string }
  /** A token or a pairing code, as typed. */
  | { readonly secret: string }
  | { readonly username: string; readonly password: string };

/** Turns an address and a code, a token or a password into an account. */
@Injectable({ providedIn: 'root' })
export class SignIn {
  readonly #host = inject(STREAM_HOST);
  readonly #rest = inject(Rest);
  readonly #discovery = inject(Discovery);
  readonly #servers = inject(Servers);
  readonly #secrets = inject(Secrets);

  /** Finds out what is at an address, with no token. */
  probe(route: Route): Promise<Offer> {
    return this.#withTemporaryAccount(route, {}, (id) => this.#discovery.offer(id));
  }

  /**
   * Signs in, reusing the account that this user already has on the server. If the server cannot
   * name its users, it reuses the account `expectedId` or the one with the same token.
   */
  async signIn(route: Route, offer: Offer, proof: Proof, expectedId?: string): Promise<Server> {
    const { tokens, user } = await this.#authenticate(route, offer, proof);
    // The pairing code is used up by now, so a failure of these calls must not fail the sign-in.
    const [agents, identity] = await this.#withTemporaryAccount(route, tokens, (id) =>
      Promise.all([
        this.#discovery.agents(id, offer).catch(() => []),
        keepsConversations(offer)
          ? this.#discovery.identity(id, offer).catch(() => undefined)
          : undefined,
      ]),
    );
    const gatewayId = identity?.gatewayId;
    const { baseUrl, headers, allowCleartext } = route;
    const candidates = this.#servers
      .all()
      .filter((each) => each.baseUrl === baseUrl && each.user === user);
    let known: Server | undefined;
    for (const each of candidates) {
      const { token } = await this.#secrets.get(each.id);
      if (user || each.id === expectedId || token === tokens.token) known = each;
    }
    const elsewhere = this.#servers
      .all()
      .findLast((each) => gatewayId && each.gatewayId === gatewayId && each.user === user);
    const server: Server = {
      ...offer,
      id: known?.id ?? uuid(),
      name: known?.name ?? new URL(baseUrl).host,
      protocol: protocolFor(offer, known),
      baseUrl,
      user,
      agents,
      allowCleartext,
      signedOut: false,
      gatewayId,
      movesFrom: known ? known.movesFrom : elsewhere?.id,
    };
    await this.#servers.save(server, { headers, refreshToken: undefined, ...tokens });
    this.#discovery.forgetRefusal(server.id);
    return server;
  }

  async #authenticate(
    route: Route,
    offer: Offer,
    proof: Proof,
  ): Promise<{ tokens: Tokens; user: string }> {
    if ('username' in proof) {
      const body = { ...proof, username: proof.username.trim() };
      const login = await this.#withTemporaryAccount(route, {}, (id) =>
        this.#rest.api(id, 'auth/login', Login, body),
      );
      const tokens = { token: login.accessToken, refreshToken: login.refreshToken };
      return { tokens, user: login.user?.username ?? body.username };
    }
    try {
      if ('code' in proof) {
        const body = { code: tidy(proof.code) };
        const { token, user } = await this.#withTemporaryAccount(route, {}, (id) =>
          this.#rest.call(id, 'pair', Pairing, body),
        );
        return { tokens: { token }, user };
      }
      const token = tidy(proof.secret.replace(/^\s*bearer\s+/i, '')).replace(/.*#pair=/, '');
      if (!/^[!-~]+$/.test(token)) throw new ServerProblem('bad_secret');
      return await this.#withTemporaryAccount(route, { token }, (id) =>
        this.#discovery.identity(id, offer),
      ).then(
        ({ user }) => ({ tokens: { token }, user }),
        (error: unknown) => {
          if (!hasCause(error, 'sign_in') || !offer.features.includes('pair')) throw error;
          return this.#authenticate(route, offer, { code: token });
        },
      );
    } catch (error) {
      // A proxy's refusal has no error code and says nothing of the secret, so it keeps its cause.
      const refused =
        hasCause(error, 'refused_call') && error instanceof ServerProblem && error.taskCode;
      throw ('code' in proof && refused) || hasCause(error, 'sign_in')
        ? new ServerProblem('bad_secret')
        : error;
    }
  }

  /** Runs `work` on a temporary account, so that a failed attempt leaves nothing behind. */
  async #withTemporaryAccount<T>(
    route: Route,
    { token }: Tokens,
    work: (serverId: string) => Promise<T>,
  ): Promise<T> {
    const serverId = uuid();
    await this.#host.configure({ serverId, ...route, token, canCancel: false, sessions: false });
    try {
      return await work(serverId);
    } finally {
      await this.#host.forget({ serverId });
    }
  }
}
