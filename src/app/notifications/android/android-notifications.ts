import { effect, inject, Injectable, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { LocalNotifications } from '@capacitor/local-notifications';
import { take } from 'rxjs';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamLauncher } from '../../tasks/engine/chat-stream-launcher';

/** Asks Android for permission to notify. The host posts the notifications itself. */
@Injectable({ providedIn: 'root' })
export class AndroidNotifications {
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #denied = signal(false);

  /** Whether notifications are off, so that the user would miss an agent's question. */
  readonly denied = this.#denied.asReadonly();

  constructor() {
    const { foreground } = inject(AppVisibility);
    effect(() => foreground() && Capacitor.isNativePlatform() && void this.#check());
  }

  start(): void {
    this.#launcher.launched$.pipe(take(1)).subscribe(() => void this.ask());
  }

  /** Shows Android's prompt, unless the user has answered it. */
  async ask(): Promise<void> {
    if ((await this.#check()).startsWith('prompt')) await LocalNotifications.requestPermissions();
    await this.#check();
  }

  async #check(): Promise<string> {
    const { display } = await LocalNotifications.checkPermissions();
    this.#denied.set(display === 'denied');
    return display;
  }
}
