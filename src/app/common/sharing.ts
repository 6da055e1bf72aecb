import { inject, Injectable } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { Share } from '@capacitor/share';
import { Dialogs } from './dialogs';

/** Android cannot pass much more than this between apps. */
const SHARE_CHARS = 200_000;

/** Takes text out of the app. */
@Injectable({ providedIn: 'root' })
export class Sharing {
  readonly #dialogs = inject(Dialogs);

  readonly canShare = Capacitor.isNativePlatform() || 'share' in navigator;

  /** Copies through the `copy` event, because `navigator.clipboard` is missing on plain HTTP. */
  copy(text: string): void {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', fill);
    const copied = document.execCommand('copy');
    document.removeEventListener('copy', fill);
    void this.#dialogs.toast(copied ? $localize`Copied` : $localize`Could not copy`);
  }

  async share(text: string, title?: string): Promise<void> {
    if (text.length > SHARE_CHARS)
      return void this.#dialogs.toast($localize`This is too long to share`);
    // It rejects when the user closes the sheet.
    await Share.share({ text, title }).catch(() => undefined);
  }

  /** Downloads the text in a browser, and opens the share sheet on Android. */
  async saveMarkdown(title: string, text: string): Promise<void> {
    if (Capacitor.isNativePlatform()) return this.share(text, title);
    this.download(`${title}.md`, new Blob([text]));
  }

  /** Saves a file in a browser. It loses its type, so that a page in it can never run on this origin. */
  download(name: string, content: Blob): void {
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}
