import { Location } from '@angular/common';
import {
  Component,
  computed,
  DestroyRef,
  effect,
  inject,
  input,
  linkedSignal,
  untracked,
} from '@angular/core';
import { RouterLink } from '@angular/router';
import { Capacitor } from '@capacitor/core';
import { exposureOf } from '../../protocol/cleartext';
import { Attempt } from '../common/attempt';
import { AttemptStatus } from '../common/attempt-status';
import { Page } from '../common/page';
import { AccountMove } from '../lifecycle/account-move';
import { formatHeaders, parseAddress, parseHeaders } from '../servers/address';
import type { Offer } from '../servers/discovery';
import { Secrets } from '../servers/secrets';
import { Servers } from '../servers/servers';
import { SignIn } from '../servers/sign-in';
import type { Route } from '../servers/trial-account';
import type { Server } from '../storage/records';
import { Arrival } from './arrival';
import { HeadersField, describeBadHeader } from './headers-field';

/** The address that served this page. */
const OWN_ADDRESS = Capacitor.isNativePlatform() ? '' : new URL('.', location.href).href;

/** Adds a server or signs in again, in two steps: the address, then a code, token or password. */
@Component({
  selector: 'hf-connect-page',
  imports: [AttemptStatus, HeadersField, Page, RouterLink],
  templateUrl: './connect-page.html',
  styles: `
    form {
      display: contents;
    }
    h2 {
      font-size: min(1.75rem, 10vw);
    }
    .card h3 {
      font-size: 1rem;
    }
    img {
      border-radius: 14px;
    }
    p {
      margin: 0;
      overflow-wrap: anywhere;
    }
    .accounts {
      padding: 4px;
      font-size: 1rem;
    }
    label.row {
      padding-inline: 0;
    }
  `,
})
export class ConnectPage {
  /** A link sets these two. They only fill in the form, which the user must still submit. */
  readonly url = input<string>();
  readonly code = input<string>();
  /** The id of an account to sign in to again. */
  readonly server = input<string>();
  /** The id of an account whose server has a new address. */
  readonly moved = input<string>();

  protected readonly servers = inject(Servers);
  protected readonly attempt = new Attempt();
  protected readonly address = linkedSignal(
    () => this.url() ?? (untracked(this.servers.signedIn).length ? '' : OWN_ADDRESS),
  );
  protected readonly secret = linkedSignal(() => this.code() ?? '');
  /** These reset on a new link, so that one server's secrets are never sent to another. */
  protected readonly headers = linkedSignal({ source: this.url, computation: () => '' });
  protected readonly username = linkedSignal({ source: this.url, computation: () => '' });
  protected readonly password = linkedSignal({ source: this.address, computation: () => '' });
  /** The consent and the server's offer reset when the address changes. */
  protected readonly consent = linkedSignal({ source: this.address, computation: () => false });
  protected readonly offer = linkedSignal<string, Offer | undefined>({
    source: this.address,
    computation: () => undefined,
  });
  protected readonly target = computed(() => parseAddress(this.address()));
  protected readonly needsConsent = computed(() => {
    const target = this.target();
    return target !== undefined && exposureOf(new URL(target.baseUrl)) === 'private';
  });

  readonly #signIn = inject(SignIn);
  readonly #secrets = inject(Secrets);
  readonly #arrival = inject(Arrival);
  readonly #move = inject(AccountMove);
  readonly #location = inject(Location);

  constructor() {
    effect(() => {
      const [id, moved, url] = [this.server(), this.moved(), this.url()];
      untracked(() => {
        this.attempt.cancel();
        if (id) void this.#fillFrom(id);
        // A link from outside is never followed unasked, but this page's own server is known.
        else if (url && url === OWN_ADDRESS && !moved) this.#begin(true);
      });
    });
    inject(DestroyRef).onDestroy(() => this.attempt.cancel());
  }

  protected submit(event: Event): void {
    event.preventDefault();
    this.#begin();
  }

  #begin(trusted = false): void {
    if (trusted) this.consent.set(true);
    const route = this.#route();
    if (typeof route === 'string') return this.attempt.problem.set(route);
    const offer = this.offer();
    void this.attempt.run((signal) =>
      offer ? this.#connect({ ...route, signal }, offer) : this.#probe({ ...route, signal }),
    );
  }

  /** Returns the route that was entered, or a message that says what is wrong with it. */
  #route(): Route | string {
    const baseUrl = this.target()?.baseUrl;
    const parsed = parseHeaders(this.headers());
    if (!baseUrl)
      return $localize`That is not a web address. It should look like https://agent.example.com.`;
    if ('badLine' in parsed) return describeBadHeader(parsed.badLine);
    if (this.needsConsent() && !this.consent())
      return $localize`Tick the box to use plain HTTP, or use HTTPS.`;
    return { baseUrl, headers: parsed.headers, allowCleartext: this.consent() };
  }

  async #probe(route: Route): Promise<void> {
    const offer = await this.#signIn.probe(route);
    if (route.baseUrl !== this.target()?.baseUrl) return;
    this.offer.set(offer);
    this.secret.update((secret) => this.target()?.code ?? secret);
  }

  async #connect(route: Route, offer: Offer): Promise<void> {
    const proof = offer.features.includes('password')
      ? { username: this.username(), password: this.password() }
      : { secret: this.secret() };
    const wasSignedIn = this.servers.get(this.server())?.signedOut === false;
    const server = await this.#signIn.signIn(route, offer, proof, this.server());
    const from = this.servers.get(this.moved());
    if (from && isSameAccount(from, server)) await this.#move.move({ from, to: server });
    if (wasSignedIn && server.id === this.server()) this.#location.back();
    else await this.#arrival.afterSignIn(server);
  }

  async #fillFrom(id: string): Promise<void> {
    const server = this.servers.get(id);
    if (!server) return;
    this.address.set(server.baseUrl);
    this.consent.set(server.allowCleartext);
    this.username.set(server.user);
    this.headers.set(formatHeaders((await this.#secrets.get(server.id)).headers));
    this.offer.set(server);
  }
}

/** Whether two addresses lead to the same user's data, as far as their servers can tell. */
function isSameAccount(from: Server, to: Server): boolean {
  const sameServer = !from.gatewayId || from.gatewayId === to.gatewayId;
  return from.id !== to.id && from.user === to.user && sameServer;
}
