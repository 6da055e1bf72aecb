import { effect, inject, Injectable, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { LocalNotifications } from '@capacitor/local-notifications';
import { take } from 'rxjs';
import { titleOf } from '../../protocol/title';
import { Navigation } from '../common/navigation';
import { plainTerminalText } from '../markdown/terminal-text';
import { ConversationRepository } from '../storage/conversation-repository';
import { isSubagent } from '../storage/conversation-state';
import type { Conversation } from '../storage/records';
import { AppVisibility } from '../lifecycle/app-visibility';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { ChatStreamLauncher } from '../tasks/engine/chat-stream-launcher';
import type { Milestone } from '../tasks/engine/milestones';

/** Identifies a notification's conversation. The Android host may know only the server's ids. */
interface Target {
  readonly conversationId?: string;
  readonly serverId?: string;
  readonly sessionId?: number;
}

export function headline({ kind }: Milestone): string {
  const words = {
    finished: $localize`Finished`,
    cut_off: $localize`The reply was cut off`,
    failed: $localize`Failed`,
    stopped: $localize`Stopped`,
    asking: $localize`Waiting for your answer`,
  };
  return words[kind];
}

/** Asks for permission, handles taps, and notifies from a hidden tab. Android's host notifies itself. */
@Injectable({ providedIn: 'root' })
export class Notifications {
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #conversations = inject(ConversationRepository);
  readonly #visibility = inject(AppVisibility);
  readonly #navigation = inject(Navigation);
  readonly #denied = signal(false);
  #lastId = 0;

  /** Whether notifications are off on Android, where the user would then miss an agent's question. */
  readonly denied = this.#denied.asReadonly();

  constructor() {
    effect(
      () => this.#visibility.foreground() && Capacitor.isNativePlatform() && void this.#check(),
    );
  }

  async start(): Promise<void> {
    this.#launcher.launched$.pipe(take(1)).subscribe(() => void this.#ask());
    if (!Capacitor.isNativePlatform()) {
      this.#coordinator.milestones$.subscribe((milestone) => void this.#notify(milestone));
    }
    // Any app can send this event, so it only ever opens a conversation that exists.
    await LocalNotifications.addListener('localNotificationActionPerformed', ({ notification }) => {
      const conversation = this.conversationOf(notification?.extra ?? {});
      if (conversation) void this.#navigation.open(conversation.id);
      window.focus();
    });
  }

  conversationOf(target: Target): Conversation | undefined {
    const { serverId = '', conversationId = '', sessionId = NaN } = target;
    const found =
      this.#conversations.all().get(conversationId) ??
      this.#conversations.byRemoteId(serverId, conversationId) ??
      this.#conversations.bySession(serverId, sessionId);
    return found?.deleted ? undefined : found;
  }

  async #check(): Promise<string | undefined> {
    // It rejects in a browser that has no notifications.
    const status = await LocalNotifications.checkPermissions().catch(() => undefined);
    this.#denied.set(Capacitor.isNativePlatform() && status?.display === 'denied');
    return status?.display;
  }

  async #ask(): Promise<void> {
    if ((await this.#check())?.startsWith('prompt')) await LocalNotifications.requestPermissions();
    await this.#check();
  }

  async #notify(milestone: Milestone): Promise<void> {
    const conversation = this.conversationOf(milestone);
    if (this.#visibility.foreground() || !conversation) return;
    // A sub-agent reports to its parent, so only its question or its failure is news to the user.
    if (isSubagent(conversation) && milestone.kind !== 'asking' && milestone.kind !== 'failed')
      return;
    if ((await this.#check()) !== 'granted') return;
    const title = `${headline(milestone)}: ${conversation.title}`;
    const body = titleOf(plainTerminalText(milestone.text), 140);
    const extra = { conversationId: conversation.id };
    await LocalNotifications.schedule({
      notifications: [{ id: ++this.#lastId, title, body, extra }],
    });
  }
}
