import { inject, Injectable } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { v4 as uuid } from 'uuid';
import { Rest } from '../servers/rest';
import { STREAM_HOST } from '../stream-host/stream-host';

/** Makes a picture on the web showable. Android's page is on HTTPS, so it may load none over HTTP. */
@Injectable({ providedIn: 'root' })
export class RemotePictures {
  readonly #host = inject(STREAM_HOST);
  readonly #rest = inject(Rest);
  readonly #fetched = new Map<string, string>();

  /** A URL for an `img`. It rejects with a `ServerProblem` if the host had to fetch it, and could not. */
  async urlOf(source: string): Promise<string> {
    if (!Capacitor.isNativePlatform() || !/^http:/i.test(source)) return source;
    const url = this.#fetched.get(source) ?? (await this.#fetch(new URL(source)));
    this.#fetched.set(source, url);
    return url;
  }

  /** An agent chose the address, so the call has no token. The host still refuses a public one. */
  async #fetch({ origin, pathname, search }: URL): Promise<string> {
    const [serverId, id] = [uuid(), uuid()];
    const route = { baseUrl: `${origin}/`, headers: {}, allowCleartext: true };
    await this.#host.configure({ serverId, ...route, canCancel: false, sessions: false });
    try {
      await this.#rest.download(serverId, `.${pathname}${search}`, id);
    } finally {
      await this.#host.forget({ serverId });
    }
    const { url = '' } = await this.#host.getAttachmentUrl({ id, type: '' });
    return Capacitor.convertFileSrc(url);
  }
}
