import { inject, Injectable, Injector } from '@angular/core';
import type { Params } from '@angular/router';
import {
  archiveOutline,
  desktopOutline,
  downloadOutline,
  folderOutline,
  gitBranchOutline,
  gitCompareOutline,
  pencilOutline,
  pinOutline,
  trashOutline,
} from 'ionicons/icons';
import { Dialogs, type Action } from '../common/dialogs';
import { Navigation } from '../common/navigation';
import { describeFetchProblem } from '../common/problems';
import { Sharing } from '../common/sharing';
import { ConversationClient } from '../servers/conversation-client';
import { hasCode } from '../servers/rest';
import { agentOf, Servers } from '../servers/servers';
import { isSubagent } from '../storage/conversation-state';
import type { Conversation } from '../storage/records';
import { ConversationList } from '../tasks/view/conversation-list';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { WHOLE } from '../workspace/panel-route';
import { WorktreeRemoval } from '../workspace/worktree-removal';
import { shownTitle } from './shown-title';

/** What the user can do with a conversation. */
@Injectable({ providedIn: 'root' })
export class ConversationActions {
  readonly #dialogs = inject(Dialogs);
  readonly #sharing = inject(Sharing);
  readonly #controls = inject(ConversationControls);
  readonly #client = inject(ConversationClient);
  readonly #servers = inject(Servers);
  readonly #navigation = inject(Navigation);
  readonly #worktreeRemoval = inject(WorktreeRemoval);
  readonly #list = inject(ConversationList);
  readonly #injector = inject(Injector);

  showMenu(conversation: Conversation): Promise<void> {
    const { pinned, archived, gone, listed } = conversation;
    const inList = !gone && !isSubagent(conversation);
    const actions: (Action | false | undefined)[] = [
      ...this.#workspaceActions(conversation),
      !gone && {
        text: $localize`Rename`,
        icon: pencilOutline,
        run: () => this.#rename(conversation),
      },
      inList && {
        text: pinned ? $localize`Unpin` : $localize`Pin`,
        icon: pinOutline,
        run: () => this.#controls.pin(conversation, !pinned),
      },
      inList && {
        text: archived ? $localize`Unarchive` : $localize`Archive`,
        icon: archiveOutline,
        run: () => this.#controls.archive(conversation, !archived),
      },
      inList &&
        listed && {
          text: $localize`Continue at the desk`,
          icon: desktopOutline,
          run: () => this.#continueAtDesk(conversation),
        },
      {
        text: $localize`Export as Markdown`,
        icon: downloadOutline,
        run: () => this.#export(conversation),
      },
      {
        text: $localize`Delete`,
        icon: trashOutline,
        destructive: true,
        run: () => this.#delete(conversation),
      },
    ];
    return this.#dialogs.choose(
      actions.filter((action) => !!action),
      shownTitle(conversation),
    );
  }

  #workspaceActions(conversation: Conversation): (Action | undefined)[] {
    const { id, serverId, agent, listed } = conversation;
    if (!listed || !agentOf(this.#servers.get(serverId), agent)?.files) return [];
    const show = (queryParams: Params) => () => this.#navigation.open(id, { queryParams });
    return [
      { text: $localize`Changes`, icon: gitCompareOutline, run: show({ changes: WHOLE }) },
      { text: $localize`Files`, icon: folderOutline, run: show({ folder: '' }) },
      listed.worktree && {
        text: $localize`Remove the worktree`,
        icon: gitBranchOutline,
        run: () => this.#worktreeRemoval.run(conversation),
      },
    ];
  }

  async #rename(conversation: Conversation): Promise<void> {
    const title = await this.#dialogs.prompt($localize`Title`, conversation.title);
    if (title) await this.#controls.rename(conversation, title);
  }

  async #continueAtDesk(conversation: Conversation): Promise<void> {
    const header = $localize`Continue at the desk`;
    try {
      const { command } = await this.#client.release(conversation);
      if (!command)
        return await this.#dialogs.tell(
          header,
          $localize`This agent has no command that resumes a conversation.`,
        );
      const hint = $localize`Run this on the computer where the agent works. What you do there will appear here.`;
      if (await this.#dialogs.showCommand(header, hint, command)) this.#sharing.copy(command);
    } catch (error) {
      const busy = $localize`A task is still running. Stop it, or wait until it ends.`;
      await this.#dialogs.tell(
        header,
        hasCode(error, 'conversation_busy') ? busy : describeFetchProblem(error),
      );
    }
  }

  async #export(conversation: Conversation): Promise<void> {
    const { ConversationExport } = await import('../deferred');
    await this.#injector.get(ConversationExport).save(conversation);
  }

  async #delete(conversation: Conversation): Promise<void> {
    const { activity = 'idle' } = this.#list.byId().get(conversation.id) ?? {};
    const warning = $localize`It has unfinished work, which will be stopped.`;
    const header = $localize`Delete this conversation?`;
    if (activity !== 'idle' && !(await this.#dialogs.confirm(header, warning, $localize`Delete`)))
      return;
    await this.#controls.remove(conversation);
    const everywhere = conversation.remoteId !== undefined && !conversation.gone;
    const done = everywhere
      ? $localize`Deleted from all your devices`
      : $localize`Deleted from this device`;
    const undone = await this.#dialogs.toast(done, $localize`Undo`);
    if (!undone) return this.#controls.erase(conversation);
    await this.#controls.restore(conversation);
    await this.#navigation.open(conversation.id, { replaceUrl: true });
  }
}
