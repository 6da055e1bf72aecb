import {
  Component,
  computed,
  DestroyRef,
  effect,
  inject,
  input,
  signal,
  untracked,
} from '@angular/core';
import { RouterLink } from '@angular/router';
import { Capacitor } from '@capacitor/core';
import { Attempt } from '../common/attempt';
import { AttemptStatus } from '../common/attempt-status';
import { Page } from '../common/page';
import { appLink } from '../servers/address';
import { HostStatus } from '../servers/host-status';
import { hasCause } from '../servers/rest';
import { Servers } from '../servers/servers';
import { SignIn } from '../servers/sign-in';
import { Arrival } from './arrival';

/** The account that the last link paired, by that link's code, which is spent and no secret. */
const USED_LINK = 'holdfast-used-link';

/** The page behind a gateway's pairing link. It pairs only with the origin that served it. */
@Component({
  selector: 'hf-pair-page',
  imports: [AttemptStatus, Page, RouterLink],
  template: `
    <hf-page heading="Pair this device" i18n-heading [back]="false">
      <hf-attempt-status [attempt]="pairing" />
      @if (pairing.busy()) {
      } @else if (refused()) {
        @for (account of paired(); track account.id) {
          <button class="button primary" (click)="arrival.open(account)" i18n>
            Stay signed in as {{ account.user }}
          </button>
        }
        <a class="button" routerLink="/connect" [queryParams]="{ url: baseUrl }" i18n
          >Enter a code or token</a
        >
      } @else if (onAndroid) {
        <p i18n>
          The app follows a task while your phone is locked. A browser tab may be put to sleep.
        </p>
        <a class="button primary" [href]="link()" i18n>Open in the app</a>
        <button class="button" (click)="pair()" i18n>Continue in the browser</button>
      } @else {
        <button class="button primary" (click)="pair()" i18n>Retry</button>
      }
    </hf-page>
  `,
})
export class PairPage {
  readonly code = input.required<string>();

  readonly #signIn = inject(SignIn);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);

  protected readonly arrival = inject(Arrival);
  protected readonly baseUrl = new URL('.', location.href).href;
  protected readonly onAndroid =
    !Capacitor.isNativePlatform() && /android/i.test(navigator.userAgent);
  protected readonly link = computed(() => appLink({ baseUrl: this.baseUrl, code: this.code() }));
  protected readonly pairing = new Attempt();
  /** The server has turned the code down, so another try cannot help. */
  protected readonly refused = signal(false);
  protected readonly paired = computed(() =>
    this.#servers
      .signedIn()
      .filter(({ id, baseUrl }) => baseUrl === this.baseUrl && !this.#status.needsSignIn(id)),
  );

  constructor() {
    inject(DestroyRef).onDestroy(() => this.pairing.cancel());
    effect(() => {
      this.code();
      untracked(() => this.#begin());
    });
  }

  protected pair(): Promise<void> {
    return this.pairing.run(async (signal) => {
      // This page was loaded from the same address, so a warning about plain HTTP would be too late.
      const route = { baseUrl: this.baseUrl, headers: {}, allowCleartext: true, signal };
      const code = this.code();
      const offer = await this.#signIn.probe(route);
      const server = await this.#signIn.signIn(route, offer, { code }).catch((error: unknown) => {
        this.refused.set(hasCause(error, 'bad_secret'));
        throw error;
      });
      localStorage.setItem(USED_LINK, code + server.id);
      await this.arrival.afterSignIn(server);
    });
  }

  /** A link that this browser has used, as from a bookmark, leads to the account that it paired. */
  #begin(): void {
    this.pairing.cancel();
    this.refused.set(false);
    const known = this.paired().find(
      ({ id }) => localStorage.getItem(USED_LINK) === this.code() + id,
    );
    if (known) void this.arrival.open(known);
    else if (!this.onAndroid) void this.pair();
  }
}
