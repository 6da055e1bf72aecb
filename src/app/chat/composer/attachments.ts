import { inject, Injectable } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { accepts } from '../../../protocol/accepts';
import { MAO_IMAGE_TYPES } from '../../../protocol/session-api';
import { LIMITS } from '../../../protocol/task-api';
import { RemotePictures } from '../../common/remote-pictures';
import { agentOf, Servers } from '../../servers/servers';
import type { ConversationStart, Server } from '../../storage/records';
import type { Attachment } from '../../stream-host/definitions';
import { storeFile } from '../../stream-host/store-file';
import { STREAM_HOST } from '../../stream-host/stream-host';

/** Systems give these text files no type or a wrong one: some call `.ts` video, for example. */
const PLAIN_TEXT =
  /\.(md|txt|log|csv|tsv|ya?ml|toml|ini|sh|py|rb|go|rs|java|kt|c|h|cpp|sql|diff|patch|[jt]sx?)$/i;

export type FileRefusal = 'too_large' | 'too_many' | 'unsupported' | 'unreadable';

export function mediaTypeOf({ name, type }: { name: string; type: string }): string {
  return PLAIN_TEXT.test(name) && !type.startsWith('text/')
    ? 'text/plain'
    : type || 'application/octet-stream';
}

/** Says why a file cannot join a message that already has `count` files. Undefined if it can. */
export function refusalOf(
  file: Omit<Attachment, 'id'>,
  count: number,
  server: Server | undefined,
  { agent, takesImages }: ConversationStart,
): FileRefusal | undefined {
  if (file.size > LIMITS.attachmentBytes) return 'too_large';
  if (count >= LIMITS.attachmentsPerMessage) return 'too_many';
  const accepted = server && accepts(acceptedTypes(server, agent, takesImages), mediaTypeOf(file));
  return accepted ? undefined : 'unsupported';
}

function acceptedTypes(server: Server, agentId?: string, takesImages?: boolean): readonly string[] {
  const agent = agentOf(server, agentId);
  if (server.protocols.includes('task'))
    return server.features.includes('attachments') ? (agent?.accepts ?? ['*/*']) : [];
  // On Mao this depends on the session's model, or on the default model before there is a session.
  if (takesImages === undefined) return agent?.accepts ?? MAO_IMAGE_TYPES;
  return takesImages ? MAO_IMAGE_TYPES : [];
}

/** Stores attached files with the stream host, so that they survive a reload of the page. */
@Injectable({ providedIn: 'root' })
export class Attachments {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #pictures = inject(RemotePictures);

  async store(file: File): Promise<Attachment> {
    const id = await storeFile(this.#host, file);
    return { id, name: file.name, type: mediaTypeOf(file), size: file.size };
  }

  /** Whether showing a picture would contact a host that is not one of the user's servers. */
  isOnOtherHost({ url }: Attachment): boolean {
    if (!url || url.startsWith('data:')) return false;
    return !this.#servers.signedIn().some(({ baseUrl }) => url.startsWith(baseUrl));
  }

  /** A URL that the page can show, if this device or a session server has the file. */
  async urlOf({ id, type, url: remote }: Attachment): Promise<string | undefined> {
    if (remote)
      return /^(https?:|data:image\/)/i.test(remote) ? this.#pictures.urlOf(remote) : undefined;
    const { url } = await this.#host.getAttachmentUrl({ id, type });
    return url && Capacitor.convertFileSrc(url);
  }
}
