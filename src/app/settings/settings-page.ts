import { Component, computed, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Capacitor } from '@capacitor/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { addOutline, pulseOutline, serverOutline } from 'ionicons/icons';
import { Page } from '../common/page';
import { ShortcutList } from '../desk/shortcut-list';
import { Installation } from '../installation/installation';
import { UnifiedPushSettings } from '../notifications/android/unified-push-settings';
import { PushSettings } from '../notifications/web/push-settings';
import { DeviceList } from './devices/device-list';
import { listsDevices } from '../servers/device-client';
import { HostStatus } from '../servers/host-status';
import { Servers } from '../servers/servers';
import { ServerStatus } from './server-status';

@Component({
  selector: 'hf-settings-page',
  imports: [DeviceList, IonIcon, Page, PushSettings, RouterLink, ShortcutList, UnifiedPushSettings],
  template: `
    <hf-page heading="Settings" i18n-heading>
      <h2 class="section-title" i18n>Servers</h2>
      <div class="part">
        @for (server of servers.all(); track server.id) {
          <a class="row" [routerLink]="['/settings', server.id]">
            <ion-icon aria-hidden="true" [icon]="icons.serverOutline" />
            <span class="row-text">
              {{ server.name }}
              <span class="hint"
                >{{ server.user }}{{ server.user && ' · ' }}{{ status.of(server) }}</span
              >
            </span>
          </a>
        }
        <a class="row" routerLink="/connect"
          ><ion-icon aria-hidden="true" [icon]="icons.addOutline" /><span i18n
            >Add a server</span
          ></a
        >
      </div>
      @for (server of withDevices(); track server.id) {
        <h2 class="section-title">
          <ng-container i18n>Devices</ng-container>
          @if (servers.signedIn().length > 1) {
            · {{ server.user }} · {{ server.name }}
          }
        </h2>
        <hf-device-list [serverId]="server.id" [baseUrl]="server.baseUrl" />
      }
      <h2 class="section-title" i18n>Notifications</h2>
      @if (inBrowser) {
        <hf-push-settings />
      } @else {
        <hf-unified-push-settings />
      }
      @if (hasKeyboard) {
        <h2 class="section-title" i18n>Keys</h2>
        <hf-shortcut-list />
      }
      <div class="part">
        <a class="row" routerLink="/diagnostics"
          ><ion-icon aria-hidden="true" [icon]="icons.pulseOutline" /><span i18n
            >Diagnostics</span
          ></a
        >
      </div>
      @if (installation.evictable()) {
        <p class="hint" i18n>
          The browser may clear this app's data when space runs short. Installing the app usually
          prevents that.
        </p>
      }
      <p class="hint" i18n>The language and the theme follow your system.</p>
    </hf-page>
  `,
  styles: '.part { padding: 4px; font-size: 1rem; }',
})
export class SettingsPage {
  readonly #host = inject(HostStatus);

  protected readonly servers = inject(Servers);
  protected readonly withDevices = computed(() =>
    this.servers
      .signedIn()
      .filter((each) => listsDevices(each) && !this.#host.needsSignIn(each.id)),
  );
  protected readonly status = inject(ServerStatus);
  protected readonly installation = inject(Installation);
  protected readonly inBrowser = !Capacitor.isNativePlatform();
  protected readonly hasKeyboard = matchMedia('(any-pointer: fine)').matches;
  protected readonly icons = { addOutline, pulseOutline, serverOutline };
}
