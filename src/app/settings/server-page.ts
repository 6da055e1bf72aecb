import { Component, computed, effect, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { titleOf } from '../../protocol/title';
import { Attempt } from '../common/attempt';
import { AttemptStatus } from '../common/attempt-status';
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
import { SignOut, type Remainder } from '../lifecycle/sign-out';
import { ServerStatus } from './server-status';

/** One account's settings. */
@Component({
  selector: 'hf-server-page',
  imports: [AttemptStatus, HeadersField, Page, RouterLink],
  templateUrl: './server-page.html',
  styles: 'p { overflow-wrap: anywhere; }',
})
export class ServerPage {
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
  protected readonly saving = new Attempt();
  protected readonly leaving = new Attempt();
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
    return this.attempt.run(async (signal) => {
      await this.#test();
      this.passed.set(!signal.aborted);
    });
  }

  protected async save(server: Server, name: string): Promise<void> {
    const parsed = parseHeaders(this.headers());
    if ('badLine' in parsed) return this.saving.problem.set(describeBadHeader(parsed.badLine));
    if (!titleOf(name)) return this.saving.problem.set($localize`Give the server a name.`);
    this.passed.set(false);
    await this.saving.run(async () => {
      await this.#servers.save({ ...server, name: titleOf(name) }, parsed);
      void this.#dialogs.toast($localize`Saved`);
      // A wrong header would otherwise show only when the next task is refused.
      await this.#test();
    });
  }

  protected async leave(erase: boolean): Promise<void> {
    const id = this.id();
    let remainder: Remainder | undefined;
    await this.leaving.run(async (signal) => {
      remainder = await this.#signOut
        .prepare(id)
        .then((left) => (signal.aborted ? undefined : left));
    });
    if (!remainder || !(await this.#confirmLeaving(remainder, erase))) return;
    await this.leaving.run(async () => {
      const unpaired = await (erase ? this.#signOut.remove(id) : this.#signOut.signOut(id));
      await this.#navigation.newChat({ replaceUrl: true });
      if (!unpaired)
        void this.#dialogs.toast(
          $localize`The server could not be told, so it still lists this device. Revoke it from another.`,
        );
    });
  }

  #confirmLeaving({ unfinished, undeliveredStops }: Remainder, erase: boolean): Promise<boolean> {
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
    return this.#dialogs.confirm(this.server()?.name ?? '', message, action);
  }

  #test(): Promise<void> {
    return this.#discovery
      .test(this.id())
      .catch((error: unknown) => this.#discovery.explain(this.server()?.baseUrl ?? '', error));
  }
}
