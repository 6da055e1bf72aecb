import { Component, inject, Injector } from '@angular/core';
import { RouterOutlet } from '@angular/router';
import { Capacitor } from '@capacitor/core';
import { IonMenu } from '@ionic/angular/ion-menu';
import { IonSplitPane } from '@ionic/angular/ion-split-pane';
import { ConversationsPane } from '../conversations/conversations-pane';
import { BrowserNotifications } from '../notifications/web/browser-notifications';
import { Servers } from '../servers/servers';
import { Installation } from '../installation/installation';
import { Startup } from '../lifecycle/startup';
import { CannotStart } from './cannot-start';
import { DoubleTapShield } from './double-tap-shield';
import { ReturnToOverview } from './return-to-overview';

/** The frame around every page. No page is shown until unfinished tasks have been restored. */
@Component({
  selector: 'hf-shell',
  imports: [CannotStart, ConversationsPane, IonMenu, IonSplitPane, RouterOutlet],
  hostDirectives: [DoubleTapShield],
  templateUrl: './shell.html',
  styles: `
    ion-split-pane {
      --side-width: 20rem;
      --side-max-width: 34%;
      --border: 1px solid var(--hf-border);
    }
    ion-menu {
      --width: min(21rem, 88vw);
      --background: var(--hf-sunken);
    }
  `,
})
export class Shell {
  protected readonly startup = inject(Startup);
  protected readonly servers = inject(Servers);
  readonly #injector = inject(Injector);

  constructor() {
    void this.#start();
  }

  async #start(): Promise<void> {
    await this.startup.start();
    if (this.startup.state() !== 'ready') return;
    this.#injector.get(ReturnToOverview).start();
    if (Capacitor.isNativePlatform()) {
      const { startAndroid } = await import('./start-android');
      await startAndroid(this.#injector);
    } else {
      this.#injector.get(BrowserNotifications).start();
      this.#injector.get(Installation).start();
    }
  }
}
