import { Component, DestroyRef, effect, inject, input, signal, untracked } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { addOutline, createOutline } from 'ionicons/icons';
import type { Invitation, PairedDevice } from '../../../protocol/device-api';
import { Attempt } from '../../common/attempt';
import { AttemptStatus } from '../../common/attempt-status';
import { Dialogs } from '../../common/dialogs';
import { formatAgo } from '../../common/format-time';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { DeviceClient } from '../../servers/device-client';
import { InvitationCard } from './invitation-card';

/** While a code is on screen, the list is fetched this often, to see who has used it. */
const WATCH_MS = 2000;

/** One user's devices on one server, with the ways to add, rename and revoke one. */
@Component({
  selector: 'hf-device-list',
  imports: [AttemptStatus, InvitationCard, IonIcon],
  templateUrl: './device-list.html',
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 12px;
    }
    .part {
      padding: 4px;
      font-size: 1rem;
    }
    li {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      justify-content: flex-end;
      padding: 8px 0 8px 12px;
    }
    li .row-text {
      flex-basis: 7rem;
    }
    p {
      margin: 0;
    }
  `,
})
export class DeviceList {
  readonly serverId = input.required<string>();
  readonly baseUrl = input.required<string>();

  readonly #client = inject(DeviceClient);
  readonly #dialogs = inject(Dialogs);

  protected readonly icons = { addOutline, createOutline };
  protected readonly formatAgo = formatAgo;
  protected readonly attempt = new Attempt();
  protected readonly devices = signal<readonly PairedDevice[] | undefined>(undefined);
  protected readonly invitation = signal<(Invitation & { until: number }) | undefined>(undefined);
  /** What has become of the last invitation. */
  protected readonly news = signal('');

  constructor() {
    const { foreground } = inject(AppVisibility);
    inject(DestroyRef).onDestroy(() => this.attempt.cancel());
    effect(() => {
      this.serverId();
      untracked(() => void this.load());
    });
    effect((onCleanup) => {
      if (!this.invitation() || !foreground()) return;
      const timer = setInterval(() => void this.#watch().catch(() => undefined), WATCH_MS);
      onCleanup(() => clearInterval(timer));
    });
  }

  protected nameOf({ name }: PairedDevice): string {
    return name || $localize`Unnamed device`;
  }

  /** Makes a change, if one is given, and fetches the list. */
  protected load(change?: () => Promise<unknown>): Promise<void> {
    return this.attempt.run(async () => {
      await change?.();
      const devices = await this.#client.list(this.serverId());
      const rank = ({ current, last_used_at = 0 }: PairedDevice): number =>
        current ? Number.MAX_SAFE_INTEGER : last_used_at;
      this.devices.set(devices.sort((a, b) => rank(b) - rank(a)));
    });
  }

  protected invite(): Promise<void> {
    this.news.set('');
    return this.attempt.run(async (signal) => {
      const invitation = await this.#client.invite(this.serverId());
      if (!signal.aborted)
        this.invitation.set({ ...invitation, until: Date.now() + invitation.expires_in * 1000 });
    });
  }

  protected async rename({ id, name }: PairedDevice): Promise<void> {
    const given = await this.#dialogs.prompt($localize`Name`, name);
    if (given?.trim()) await this.load(() => this.#client.rename(this.serverId(), id, given));
  }

  protected async revoke(device: PairedDevice): Promise<void> {
    const warning = $localize`It will be signed out at once, and will need a new code. What it has stored stays on it.`;
    if (await this.#dialogs.confirm(this.nameOf(device), warning, $localize`Revoke`))
      await this.load(() => this.#client.revoke(this.serverId(), device.id));
  }

  async #watch(): Promise<void> {
    if (Date.now() > (this.invitation()?.until ?? Infinity))
      return this.#endInvitation($localize`The code has expired.`);
    const known = this.devices()?.map(({ id }) => id);
    const added = (await this.#client.list(this.serverId())).find(({ id }) => !known?.includes(id));
    if (!added) return;
    this.#endInvitation($localize`${this.nameOf(added)}:name: is paired.`);
    await this.load();
  }

  #endInvitation(news: string): void {
    this.invitation.set(undefined);
    this.news.set(news);
  }
}
