import { inject, Injectable, signal } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { Sharing } from '../../common/sharing';
import { ConversationClient } from '../../servers/conversation-client';
import { ServerProblem } from '../../servers/rest';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Attachment } from '../../stream-host/definitions';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { Attachments } from '../composer/attachments';

/** A longer text is handed to the system, because laying it out would freeze the page. */
const VIEWED_TEXT_BYTES = 200_000;

/** A file that is open in the viewer. */
export interface ViewedFile {
  readonly file: Attachment;
  readonly url: string;
  /** Absent for a picture. */
  readonly text?: string;
}

/** Whether a file can be shown as a picture. SVG is left out, because it can hold scripts. */
export function isPicture({ type, url }: Attachment): boolean {
  return url !== undefined || /^image\/(png|jpeg|gif|webp|avif)$/.test(type);
}

/** Shows and opens the files of messages and tools, wherever they were attached. */
@Injectable({ providedIn: 'root' })
export class ShownFiles {
  readonly #host = inject(STREAM_HOST);
  readonly #attachments = inject(Attachments);
  readonly #client = inject(ConversationClient);
  readonly #conversations = inject(ConversationRepository);
  readonly #servers = inject(Servers);
  readonly #sharing = inject(Sharing);
  readonly #viewed = signal<ViewedFile | undefined>(undefined);

  readonly viewed = this.#viewed.asReadonly();

  /** A URL for the page, which the caller must revoke. A file that this device lacks is fetched. */
  async urlOf(file: Attachment, conversationId?: string): Promise<string> {
    const url = await this.#attachments.urlOf(file);
    if (url) return url;
    const server = this.#servers.get(this.#conversations.all().get(conversationId ?? '')?.serverId);
    if (server && keepsConversations(server)) await this.#client.download(server.id, file.id);
    const fetched = await this.#attachments.urlOf(file);
    if (!fetched) throw new ServerProblem('not_found');
    return fetched;
  }

  /** Shows a picture or a text in the viewer, and hands any other file to the system. */
  async open(file: Attachment, conversationId?: string): Promise<void> {
    const url = await this.urlOf(file, conversationId);
    this.close();
    if (isPicture(file)) return this.#viewed.set({ file, url });
    if (/^text\/|[/+](json|xml)$/.test(file.type) && file.size <= VIEWED_TEXT_BYTES)
      return this.#viewed.set({ file, url, text: await (await fetch(url)).text() });
    await this.handOver({ file, url }).finally(() => URL.revokeObjectURL(url));
  }

  close(): void {
    URL.revokeObjectURL(this.viewed()?.url ?? '');
    this.#viewed.set(undefined);
  }

  /** Offers a file to other apps on Android, and downloads it in a browser. */
  async handOver({ file: { id, name, type }, url }: ViewedFile): Promise<void> {
    if (Capacitor.isNativePlatform()) return this.#host.openAttachment({ id, name, type });
    this.#sharing.download(name, await (await fetch(url)).blob());
  }
}
