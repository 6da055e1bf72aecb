import { effect, inject, Injectable, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { LocalNotifications } from '@capacitor/local-notifications';
import { take } from 'rxjs';
import { Navigation } from '../common/navigation';
import { AppVisibility } from '../lifecycle/app-visibility';
import { ConversationRepository } from '../storage/conversation-repository';
import { ChatStreamLauncher } from '../tasks/engine/chat-stream-launcher';

/** Identifies a notification's conversation. The host may know only the server's ids. */
interface Target {
  readonly conversationId?: string;
  readonly serverId?: string;
  readonly sessionId?: number;
}

/** Asks Android for permission, and handles taps. The host posts the notifications itself. */
@Injectable({ providedIn: 'root' })
export class AndroidNotifications {
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #conversations = inject(ConversationRepository);
  readonly #navigation = inject(Navigation);
  readonly #denied = signal(false);

  /** Whether notifications are off, so that the user would miss an agent's question. */
  readonly denied = this.#denied.asReadonly();

  constructor() {
    const { foreground } = inject(AppVisibility);
    effect(() => foreground() && Capacitor.isNativePlatform() && void this.#check());
  }

  async start(): Promise<void> {
    this.#launcher.launched$.pipe(take(1)).subscribe(() => void this.#ask());
    await LocalNotifications.addListener('localNotificationActionPerformed', ({ notification }) =>
      this.#open(notification?.extra ?? {}),
    );
  }

  /** Any app can send a tap, so it only ever opens a conversation that exists. */
  #open({ serverId = '', conversationId = '', sessionId = NaN }: Target): void {
    const found =
      this.#conversations.all().get(conversationId) ??
      this.#conversations.byRemoteId(serverId, conversationId) ??
      this.#conversations.bySession(serverId, sessionId);
    if (found && !found.deleted) void this.#navigation.open(found.id);
  }

  async #check(): Promise<string> {
    const { display } = await LocalNotifications.checkPermissions();
    this.#denied.set(display === 'denied');
    return display;
  }

  async #ask(): Promise<void> {
    if ((await this.#check()).startsWith('prompt')) await LocalNotifications.requestPermissions();
    await this.#check();
  }
}
