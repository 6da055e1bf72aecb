import { Location } from '@angular/common';
import { Component, computed, effect, inject, input, linkedSignal, untracked } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { exposureOf } from '../../protocol/cleartext';
import { Attempt } from '../common/attempt';
import { Navigation } from '../common/navigation';
import { Page } from '../common/page';
import { formatHeaders, parseAddress, parseHeaders } from '../servers/address';
import type { Offer } from '../servers/discovery';
import { Secrets } from '../servers/secrets';
import { Servers } from '../servers/servers';
import { SignIn, type Route } from '../servers/sign-in';
import { HeadersField, describeBadHeader } from './headers-field';

/** Adds a server or signs in again, in two steps: the address, then a code, token or password. */
@Component({
  selector: 'hf-connect-page',
  imports: [HeadersField, Page],
  templateUrl: './connect-page.html',
  styles: `
    form {
      display: contents;
    }
    h2 {
      font-size: 1.75rem;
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
    label.row {
      padding-inline: 0;
    }
  `,
})
export default class ConnectPage {
  /** A link sets these two. They only fill in the form, which the user must still submit. */
  readonly url = input<string>();
  readonly code = input<string>();
  /** The id of an account to sign in to again. */
  readonly server = input<string>();

  protected readonly servers = inject(Servers);
  protected readonly attempt = new Attempt();
  protected readonly address = linkedSignal(
    () =>
      this.url() ??
      (Capacitor.isNativePlatform() || untracked(this.servers.all).length
        ? ''
        : new URL('.', location.href).href),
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
  readonly #navigation = inject(Navigation);
  readonly #location = inject(Location);

  constructor() {
    effect(() => {
      const id = this.server();
      untracked(() => void this.#fillFrom(id));
    });
  }

  protected submit(event: Event): void {
    event.preventDefault();
    const route = this.#route();
    if (typeof route === 'string') return this.attempt.problem.set(route);
    const offer = this.offer();
    void this.attempt.run(() => (offer ? this.#connect(route, offer) : this.#probe(route)));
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
    const { id } = await this.#signIn.signIn(route, offer, proof, this.server());
    if (wasSignedIn && id === this.server()) this.#location.back();
    else await this.#navigation.newChat({ replaceUrl: true, queryParams: { server: id } });
  }

  async #fillFrom(id?: string): Promise<void> {
    const server = this.servers.get(id);
    if (!server) return;
    this.address.set(server.baseUrl);
    this.consent.set(server.allowCleartext);
    this.username.set(server.user);
    this.headers.set(formatHeaders((await this.#secrets.get(server.id)).headers));
    this.offer.set(server);
  }
}
