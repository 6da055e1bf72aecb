import { UploadedFile } from '../../../../protocol/session-api';
import type { Attachment } from '../../definitions';
import type { Endpoint } from '../http/endpoint';

/** One message's pictures on Mao, which takes them by URL. */
export class MaoImages {
  readonly #endpoint: Endpoint;
  readonly #urls = new Map<string, string>();

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  async upload({ id, name }: Attachment, bytes: Blob, signal: AbortSignal): Promise<void> {
    const body = new FormData();
    body.set('file', bytes, name);
    const { url } = UploadedFile.parse(
      await this.#endpoint.api({ method: 'POST', path: 'files/upload', body, signal }),
    );
    // Mao downloads the picture itself, and does not know under which address it is reached.
    this.#urls.set(id, new URL(url.replace(/^\/+/, ''), this.#endpoint.config.baseUrl).href);
  }

  urlsOf(attachments: readonly Attachment[]): string[] {
    return attachments.flatMap(({ id, url }) => url ?? this.#urls.get(id) ?? []);
  }
}
