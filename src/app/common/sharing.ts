import { inject, Injectable } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { Share } from '@capacitor/share';
import { storeFile } from '../stream-host/store-file';
import { STREAM_HOST } from '../stream-host/stream-host';
import { Dialogs } from './dialogs';

/** Android copies a shared text several times into a transaction of 1 MB, and crashes past that. */
const SHARE_CHARS = 20_000;

/** Takes text out of the app. */
@Injectable({ providedIn: 'root' })
export class Sharing {
  readonly #dialogs = inject(Dialogs);
  readonly #host = inject(STREAM_HOST);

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

  /** On Android a long text goes as a file. */
  async share(text: string): Promise<void> {
    if (Capacitor.isNativePlatform() && text.length > SHARE_CHARS)
      return this.saveMarkdown('Holdfast', text);
    // It rejects when the user closes the sheet.
    await Share.share({ text }).catch(() => undefined);
  }

  /** Downloads the text in a browser, and shares it as a file on Android. */
  async saveMarkdown(title: string, text: string): Promise<void> {
    const [name, content] = [`${title}.md`, new Blob([text])];
    if (!Capacitor.isNativePlatform()) return this.download(name, content);
    try {
      const id = await storeFile(this.#host, content);
      await this.#host.shareAttachment({ id, name, type: 'text/markdown' });
    } catch {
      void this.#dialogs.toast(
        $localize`Could not share it. The phone may be full, or it is over 25 MB.`,
      );
    }
  }

  /** Saves a file in a browser. It loses its type, so that a page in it can never run on this origin. */
  download(name: string, content: Blob): void {
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}
