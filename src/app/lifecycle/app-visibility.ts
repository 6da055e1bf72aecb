import { DestroyRef, inject, Injectable, signal } from '@angular/core';
import { App } from '@capacitor/app';

/** What the user is looking at. */
@Injectable({ providedIn: 'root' })
export class AppVisibility {
  readonly #destroyRef = inject(DestroyRef);

  /** Whether the app is visible. */
  readonly foreground = signal(!document.hidden);

  /** The conversation whose page is open. */
  readonly conversationId = signal<string | undefined>(undefined);

  async start(): Promise<void> {
    const listener = await App.addListener('appStateChange', ({ isActive }) =>
      this.foreground.set(isActive),
    );
    this.#destroyRef.onDestroy(() => void listener.remove());
  }

  sees(conversationId: string): boolean {
    return this.foreground() && this.conversationId() === conversationId;
  }
}
