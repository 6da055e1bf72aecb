import { inject, Injectable } from '@angular/core';
import { firstValueFrom, from, timeout } from 'rxjs';
import { v4 as uuid } from 'uuid';
import { Login } from '../../protocol/session-api';
import { Pairing } from '../../protocol/task-api';
import type { Server } from '../storage/records';
import type { Tokens } from '../stream-host/definitions';
import { codeIn, parseAddress, tidy } from './address';
import { DeviceClient, listsDevices } from './device-client';
import { deviceName } from './device-name';
import { Discovery, protocolFor, type Offer } from './discovery';
import { hasCause, Rest, ServerProblem } from './rest';
import { Secrets } from './secrets';
import { keepsConversations, Servers } from './servers';
import { TrialAccount, type Route } from './trial-account';

/** An address that is silent for this long is given up on, since it may be a wrong one. */
const PROBE_MS = 15_000;

export type Proof =
  | { readonly code: string }
  /** A token or a pairing code, as typed. */
  | { readonly secret: string }
  | { readonly username: string; readonly password: string };

/** Turns an address and a code, a token or a password into an account. */
@Injectable({ providedIn: 'root' })
export class SignIn {
  readonly #trial = inject(TrialAccount);
  readonly #devices = inject(DeviceClient);
  readonly #rest = inject(Rest);
  readonly #discovery = inject(Discovery);
  readonly #servers = inject(Servers);
  readonly #secrets = inject(Secrets);

  /** Finds out what is at an address, with no token. */
  probe(route: Route): Promise<Offer> {
    const silent = (): Promise<never> => Promise.reject(new ServerProblem('timeout'));
    const ask = (id: string): Promise<Offer> =>
      firstValueFrom(
        from(this.#discovery.offer(id)).pipe(timeout({ first: PROBE_MS, with: silent })),
      );
    return this.#trial
      .run(route, undefined, ask)
      .catch((error: unknown) => this.#discovery.explain(route.baseUrl, error));
  }

  /**
   * Signs in, reusing the account that this user already has on the server. If the server cannot
   * name its users, it reuses the account `expectedId` or the one with the same token.
   */
  async signIn(route: Route, offer: Offer, proof: Proof, expectedId?: string): Promise<Server> {
    const { tokens, user } = await this.#authenticate(route, offer, proof);
    // The pairing code is used up by now, so a failure of these calls must not fail the sign-in.
    const [agents, identity] = await this.#trial.run(route, tokens.token, (id) =>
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
    const { token: replaced } = await this.#secrets.get(server.id);
    await this.#servers.save(server, { headers, refreshToken: undefined, ...tokens });
    // Pairing a second time must not list this device twice.
    if (replaced && replaced !== tokens.token && listsDevices(offer))
      void this.#trial.run({ ...route, signal: undefined }, replaced, (id) =>
        this.#devices.unpair(id),
      );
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
      const login = await this.#trial.run(route, undefined, (id) =>
        this.#rest.api(id, 'auth/login', Login, body),
      );
      const tokens = { token: login.accessToken, refreshToken: login.refreshToken };
      return { tokens, user: login.user?.username ?? body.username };
    }
    try {
      if ('code' in proof) {
        const body = { code: codeIn(proof.code), name: await deviceName() };
        const { token, user } = await this.#trial.run(route, undefined, (id) =>
          this.#rest.call(id, 'pair', Pairing, body),
        );
        return { tokens: { token }, user };
      }
      const linked = parseAddress(proof.secret)?.code;
      if (linked) return await this.#authenticate(route, offer, { code: linked });
      const token = tidy(proof.secret.replace(/^\s*bearer\s+/i, ''));
      if (!/^[!-~]+$/.test(token)) throw new ServerProblem('bad_secret');
      return await this.#trial
        .run(route, token, (id) => this.#discovery.identity(id, offer))
        .then(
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
}
