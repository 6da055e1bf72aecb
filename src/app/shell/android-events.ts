import { Location } from '@angular/common';
import { inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { App } from '@capacitor/app';
import { Platform } from '@ionic/angular/platform';
import { Inbox } from '../chat/composer/inbox';
import { Navigation } from '../common/navigation';
import { parseAddress } from '../servers/address';
import { STREAM_HOST } from '../stream-host/stream-host';

/** This is lower than the priority of Ionic's overlays and menu, so that Back closes those first. */
const BACK_PRIORITY = 1;

/** Handles Android's links, shares and Back button. A link or a share never sends or pairs by itself. */
@Injectable({ providedIn: 'root' })
export class AndroidEvents {
  readonly #host = inject(STREAM_HOST);
  readonly #router = inject(Router);
  readonly #location = inject(Location);
  readonly #platform = inject(Platform);
  readonly #navigation = inject(Navigation);
  readonly #inbox = inject(Inbox);

  async start(): Promise<void> {
    this.#platform.backButton.subscribeWithPriority(BACK_PRIORITY, () => this.#back());
    // The plugin keeps the link of a cold start until there is a listener.
    await App.addListener('appUrlOpen', ({ url }) => this.#follow(url));
    await this.#host.addListener('shared', () => void this.#takeShared());
    await this.#takeShared();
  }

  async #back(): Promise<void> {
    const previous = this.#router.lastSuccessfulNavigation()?.previousNavigation;
    const fromOverview = previous?.finalUrl?.queryParamMap.has('overview');
    const replaced = this.#router.lastSuccessfulNavigation()?.extras.replaceUrl;
    const atRoot = this.#router.url.startsWith('/chat/') ? !fromOverview || replaced : !previous;
    if (atRoot) await App.minimizeApp();
    else this.#location.back();
  }

  #follow(link: string): void {
    const address = link.startsWith('holdfast:') ? parseAddress(link) : undefined;
    if (address)
      void this.#router.navigate(['/connect'], {
        queryParams: { url: address.baseUrl, code: address.code },
      });
  }

  async #takeShared(): Promise<void> {
    const { shared } = await this.#host.takeShared();
    if (!shared) return;
    await this.#navigation.newChat();
    this.#inbox.shared.set(shared);
  }
}
