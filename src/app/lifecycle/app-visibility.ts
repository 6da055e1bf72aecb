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

  /** The conversations whose asks the overview shows. */
  readonly askingIds = signal<readonly string[]>([], { equal: (a, b) => a.join() === b.join() });

  async start(): Promise<void> {
    const listener = await App.addListener('appStateChange', ({ isActive }) =>
      this.foreground.set(isActive),
    );
    this.#destroyRef.onDestroy(() => void listener.remove());
  }

  /** Whether a conversation's unfinished work is in view, on its own page or in the overview. */
  watches(conversationId: string): boolean {
    return (
      this.sees(conversationId) || (this.foreground() && this.askingIds().includes(conversationId))
    );
  }

  sees(conversationId: string): boolean {
    return this.foreground() && this.conversationId() === conversationId;
  }
}
