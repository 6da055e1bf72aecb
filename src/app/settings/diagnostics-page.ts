import { Component, computed, inject } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { version } from '../../../package.json';
import { Page } from '../common/page';
import { Sharing } from '../common/sharing';
import { HostStatus } from '../servers/host-status';
import { Servers } from '../servers/servers';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { ChatStreamExecutor } from '../tasks/engine/chat-stream-executor';

/** The app's state for a bug report. Fields are picked one by one, so that nothing private slips in. */
@Component({
  selector: 'hf-diagnostics-page',
  imports: [Page],
  template: `
    <hf-page heading="Diagnostics" i18n-heading>
      <p class="hint" i18n>This holds no tokens, headers, addresses or message text.</p>
      <button class="button primary" (click)="sharing.copy(report())" i18n>Copy</button>
      <pre class="verbatim">{{ report() }}</pre>
    </hf-page>
  `,
})
export class DiagnosticsPage {
  protected readonly sharing = inject(Sharing);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #executor = inject(ChatStreamExecutor);

  protected readonly report = computed(() => {
    const { accounts, ...host } = this.#status.state();
    const tasks = [...this.#coordinator.work().tasks.values()];
    const servers = this.#servers.all().map(({ id, baseUrl, protocol, features, signedOut }) => {
      const { requests = {}, ...account } = accounts[id] ?? {};
      const pending = tasks
        .filter(({ serverId }) => serverId === id)
        .map((task) => {
          const { requestId, state, stopped } = task;
          const { taskId, lastEventId, needsSync = false } = task.protocol === 'task' ? task : {};
          const link = requests[requestId]?.kind;
          return { requestId, taskId, lastEventId, state, stopped, needsSync, link };
        });
      return {
        https: baseUrl.startsWith('https:'),
        protocol,
        features: features.join(' '),
        signedOut,
        ...account,
        pending,
      };
    });
    const app = { version, platform: Capacitor.getPlatform(), browser: navigator.userAgent };
    return JSON.stringify(
      { ...app, ...host, saveFailed: this.#executor.saveFailed(), servers },
      null,
      2,
    );
  });
}
