import { Component, computed, effect, inject, input, untracked } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Capacitor } from '@capacitor/core';
import { Attempt } from '../common/attempt';
import { Navigation } from '../common/navigation';
import { Page } from '../common/page';
import { appLink } from '../servers/address';
import { hasCause } from '../servers/rest';
import { HostStatus } from '../servers/host-status';
import { Servers } from '../servers/servers';
import { SignIn } from '../servers/sign-in';

/** The page behind a gateway's pairing link. It pairs only with the origin that served it. */
@Component({
  selector: 'hf-pair-page',
  imports: [Page, RouterLink],
  template: `
    <hf-page heading="Holdfast" [back]="false">
      @if (pairing.busy()) {
        <p role="status" i18n>Pairing…</p>
      } @else {
        @if (pairing.problem()) {
          <p class="notice danger" role="alert">{{ pairing.problem() }}</p>
          <a class="button" routerLink="/connect" [queryParams]="{ url: baseUrl }" i18n
            >Enter a code or token</a
          >
        }
        @if (onAndroid) {
          <p i18n>
            The app follows a task while your phone is locked. A browser tab may be put to sleep.
          </p>
          <a class="button primary" [href]="link()" i18n>Open in the app</a>
          <button class="button" (click)="pair()" i18n>Continue in the browser</button>
        }
      }
    </hf-page>
  `,
})
export default class PairPage {
  readonly code = input.required<string>();

  protected readonly baseUrl = new URL('.', location.href).href;
  protected readonly onAndroid =
    !Capacitor.isNativePlatform() && /android/i.test(navigator.userAgent);
  protected readonly link = computed(() => appLink({ baseUrl: this.baseUrl, code: this.code() }));
  protected readonly pairing = new Attempt();
  readonly #signIn = inject(SignIn);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #navigation = inject(Navigation);

  constructor() {
    effect(() => this.code() && !this.onAndroid && untracked(() => void this.pair()));
  }

  protected pair(): Promise<void> {
    // This page was loaded from the same address, so a warning about plain HTTP would be too late.
    const route = { baseUrl: this.baseUrl, headers: {}, allowCleartext: true };
    return this.pairing.run(async () => {
      const offer = await this.#signIn.probe(route);
      const server = await this.#signIn
        .signIn(route, offer, { code: this.code() })
        .catch((error: unknown) => {
          // A used link that is opened again, as from a bookmark, leads to the paired account.
          const paired = this.#servers.signedIn().find(({ baseUrl }) => baseUrl === this.baseUrl);
          if (!paired || !hasCause(error, 'bad_secret') || this.#status.needsSignIn(paired.id))
            throw error;
          return paired;
        });
      const queryParams = this.#servers.signedIn().length > 1 ? { server: server.id } : {};
      await this.#navigation.newChat({ replaceUrl: true, queryParams });
    });
  }
}
