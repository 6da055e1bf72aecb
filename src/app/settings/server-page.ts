import { Component, computed, effect, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { titleOf } from '../../protocol/title';
import { Attempt } from '../common/attempt';
import { Dialogs } from '../common/dialogs';
import { Navigation } from '../common/navigation';
import { Page } from '../common/page';
import { describeBadHeader, HeadersField } from '../connect/headers-field';
import { formatHeaders, parseHeaders } from '../servers/address';
import { Discovery } from '../servers/discovery';
import { HostStatus } from '../servers/host-status';
import { Secrets } from '../servers/secrets';
import { Servers } from '../servers/servers';
import type { Server } from '../storage/records';
import { SignOut } from '../lifecycle/sign-out';
import { ServerStatus } from './server-status';

/** One account's settings. */
@Component({
  selector: 'hf-server-page',
  imports: [HeadersField, Page, RouterLink],
  templateUrl: './server-page.html',
  styles: 'p { overflow-wrap: anywhere; }',
})
export default class ServerPage {
  readonly id = input.required<string>();

  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #discovery = inject(Discovery);
  readonly #signOut = inject(SignOut);
  readonly #dialogs = inject(Dialogs);
  readonly #navigation = inject(Navigation);

  protected readonly server = computed(() => this.#servers.get(this.id()));
  protected readonly status = inject(ServerStatus);
  protected readonly attempt = new Attempt();
  protected readonly passed = signal(false);
  protected readonly headers = signal('');
  protected readonly needsSignIn = computed(
    () => this.server()?.signedOut || this.#status.needsSignIn(this.id()),
  );

  constructor() {
    const secrets = inject(Secrets);
    effect(
      () =>
        void secrets.get(this.id()).then(({ headers }) => this.headers.set(formatHeaders(headers))),
    );
  }

  protected test(): Promise<void> {
    this.passed.set(false);
    return this.attempt.run(async () => {
      await this.#discovery.test(this.id());
      this.passed.set(true);
    });
  }

  protected async save(server: Server, name: string): Promise<void> {
    const parsed = parseHeaders(this.headers());
    if ('badLine' in parsed) return this.attempt.problem.set(describeBadHeader(parsed.badLine));
    this.passed.set(false);
    await this.attempt.run(async () => {
      await this.#servers.save({ ...server, name: titleOf(name) || server.name }, parsed);
      void this.#dialogs.toast($localize`Saved`);
      // A wrong header would otherwise show only when the next task is refused.
      await this.#discovery.test(server.id);
    });
  }

  protected leave(erase: boolean): Promise<void> {
    return this.attempt.run(async () => {
      const { unfinished, undeliveredStops } = await this.#signOut.prepare(this.id());
      const warnings = [
        unfinished > 0 &&
          $localize`Unfinished tasks: ${unfinished}:count:. They may go on running on the server.`,
        undeliveredStops > 0 && $localize`A Stop has not reached the server yet.`,
        erase
          ? $localize`Its conversations will be erased from this device.`
          : $localize`Its conversations come back when you sign in again.`,
      ];
      const action = erase ? $localize`Remove` : $localize`Sign out`;
      const message = warnings.filter(Boolean).join(' ');
      if (!(await this.#dialogs.confirm(this.server()?.name ?? '', message, action))) return;
      await (erase ? this.#signOut.remove(this.id()) : this.#signOut.signOut(this.id()));
      await this.#navigation.newChat({ replaceUrl: true });
    });
  }
}
