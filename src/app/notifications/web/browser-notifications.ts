import { computed, effect, inject, Injectable, Injector } from '@angular/core';
import { Title } from '@angular/platform-browser';
import type { NavigationExtras } from '@angular/router';
import { EMPTY, filter, map, mergeMap, of, timer, type Observable } from 'rxjs';
import { titleOf } from '../../../protocol/title';
import { Navigation } from '../../common/navigation';
import { Installation } from '../../installation/installation';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { plainTerminalText } from '../../markdown/terminal-text';
import { ConversationRepository } from '../../storage/conversation-repository';
import { isSubagent } from '../../storage/conversation-state';
import type { Conversation } from '../../storage/records';
import { ChatStreamCoordinator } from '../../tasks/engine/chat-stream-coordinator';
import type { Milestone } from '../../tasks/engine/milestones';
import { ConversationList, needsUser } from '../../tasks/view/conversation-list';
import { headline } from '../headline';
import { setBadge, setWording, showOnce, type Notice, type Target } from './notices';
import { Push } from './push';

/**
 * Safari ends a subscription whose pushes show nothing. So a tab leaves an announcement to the push,
 * and makes it only if that has not come in this time.
 */
const PUSH_GRACE_MS = 15_000;

const tagOf = ({ id, remoteId }: Conversation): string => remoteId ?? id;

/** Tells a browser's user what needs them: by notifications, the tab's title and the app's badge. */
@Injectable({ providedIn: 'root' })
export class BrowserNotifications {
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #conversations = inject(ConversationRepository);
  readonly #list = inject(ConversationList);
  readonly #visibility = inject(AppVisibility);
  readonly #navigation = inject(Navigation);
  readonly #installation = inject(Installation);
  readonly #push = inject(Push);
  readonly #title = inject(Title);
  readonly #injector = inject(Injector);
  readonly #waiting = computed(
    () => this.#list.waiting().map(({ conversation }) => tagOf(conversation)),
    { equal: (a, b) => a.join() === b.join() },
  );

  start(): void {
    const options = { injector: this.#injector };
    effect(() => this.#count(this.#waiting()), options);
    if (!this.#installation.possible) return;
    void setWording({
      finished: headline('finished'),
      failed: headline('failed'),
      asking: headline('asking'),
      test: $localize`Push works on this device.`,
    });
    effect(() => {
      this.#waiting();
      this.#visibility.conversationId();
      if (this.#visibility.foreground() && this.#push.permitted())
        this.#closeOutdated().catch(console.warn);
    }, options);
    this.#coordinator.milestones$
      .pipe(mergeMap((milestone) => this.#noticeOf(milestone)))
      .subscribe((notice) => void this.#show(notice).catch(console.warn));
    // The worker passes a tap to the tab that it has heard from last.
    navigator.serviceWorker.onmessage = ({ data }) => void this.open(data);
    void navigator.serviceWorker.ready.then(({ active }) => active?.postMessage('owner'));
  }

  /** Opens a notification's conversation. One that began elsewhere fills its page once it has been synced. */
  open(target: Target, extras?: NavigationExtras): Promise<boolean> {
    return this.#navigation.open(this.#localIdOf(target), extras);
  }

  #localIdOf({ conversationId, serverId }: Target): string {
    const serverIds = serverId ? [serverId] : this.#push.accounts().map(({ id }) => id);
    const found = serverIds.map((id) => this.#conversations.byRemoteId(id, conversationId));
    return found.find(Boolean)?.id ?? conversationId;
  }

  #count(waiting: readonly string[]): void {
    this.#title.setTitle(waiting.length ? `(${waiting.length}) Holdfast` : 'Holdfast');
    void setBadge(waiting);
  }

  /** Emits what a hidden tab should say of a milestone, when it should say it. */
  #noticeOf({ conversationId = '', key, kind, text }: Milestone): Observable<Notice> {
    const conversation = this.#conversations.all().get(conversationId);
    if (this.#visibility.foreground() || !this.#push.permitted()) return EMPTY;
    if (!conversation || conversation.deleted) return EMPTY;
    // A sub-agent reports to its parent, so only its question or its failure is news to the user.
    if (isSubagent(conversation) && kind !== 'asking' && kind !== 'failed') return EMPTY;
    const { serverId } = conversation;
    const notice = {
      key,
      title: `${headline(kind)}: ${conversation.title}`,
      body: titleOf(plainTerminalText(text), 140),
      target: { conversationId: tagOf(conversation), serverId },
    };
    const pushed = this.#push.on() && this.#push.accounts().some(({ id }) => id === serverId);
    if (!pushed) return of(notice);
    return timer(PUSH_GRACE_MS).pipe(
      filter(() => !this.#isOutdated(notice.target)),
      map(() => notice),
    );
  }

  async #show(notice: Notice): Promise<void> {
    await showOnce(await this.#installation.worker(), notice);
  }

  async #closeOutdated(): Promise<void> {
    for (const shown of await (await this.#installation.worker()).getNotifications())
      if (shown.data && this.#isOutdated(shown.data)) shown.close();
  }

  /** Whether a conversation is on screen, has been read or answered on any device, or is now hidden. */
  #isOutdated(target: Target): boolean {
    const id = this.#localIdOf(target);
    const view = this.#list.byId().get(id);
    if (this.#visibility.sees(id)) return true;
    return view ? !needsUser(view) : this.#conversations.all().has(id);
  }
}
