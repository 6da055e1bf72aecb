import { inject, Injectable } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { concat, defer, distinctUntilChanged, filter, type Observable } from 'rxjs';
import { v4 as uuid } from 'uuid';
import type * as z from 'zod/mini';
import { decodeJson } from '../../protocol/lenient';
import { Rest, ServerProblem } from '../servers/rest';
import { KeptReadRepository } from '../storage/kept-read-repository';
import { STREAM_HOST } from '../stream-host/stream-host';

/** The conversation that a read is about, and with which it is erased. */
export interface Owner {
  readonly id: string;
  readonly serverId: string;
  readonly remoteId: string;
}

/** A file that the host has stored. */
export interface KeptFile {
  readonly id: string;
  readonly content: Blob;
}

/** Reads from a conversation's server, and keeps each answer for when that cannot be reached. */
@Injectable({ providedIn: 'root' })
export class KeptReads {
  readonly #rest = inject(Rest);
  readonly #host = inject(STREAM_HOST);
  readonly #repository = inject(KeptReadRepository);

  /** An answer that never changes once `isFinal` holds for it. */
  async fixed<T>(
    owner: Owner,
    route: string,
    schema: z.ZodMiniType<T>,
    isFinal: (value: T) => boolean = () => true,
  ): Promise<T> {
    const kept = await this.#kept(owner, route, schema);
    return kept && isFinal(kept) ? kept : this.#fetch(owner, route, schema);
  }

  /** The answer as it was kept, and then as it is now, if that differs. */
  latest<T>(owner: Owner, route: string, schema: z.ZodMiniType<T>): Observable<T> {
    return concat(
      defer(() => this.#kept(owner, route, schema)),
      defer(() => this.#fetch(owner, route, schema)),
    ).pipe(
      filter((value) => value !== undefined),
      distinctUntilChanged((a, b) => JSON.stringify(a) === JSON.stringify(b)),
    );
  }

  async fixedFile(owner: Owner, route: string): Promise<KeptFile> {
    return (await this.#keptFile(owner, route)) ?? this.#download(owner, route);
  }

  /** The kept copy is opened before the download begins, or a quick failure would overtake it. */
  latestFile<T>(owner: Owner, route: string, open: (file: KeptFile) => Promise<T>): Observable<T> {
    return concat(
      defer(() => this.#keptFile(owner, route).then((file) => file && open(file))),
      defer(() => this.#download(owner, route).then(open)),
    ).pipe(filter((content) => content !== undefined));
  }

  async #kept<T>({ id }: Owner, route: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    return decodeJson(schema, (await this.#repository.get(id, route))?.body ?? '');
  }

  async #fetch<T>(owner: Owner, route: string, schema: z.ZodMiniType<T>): Promise<T> {
    const value = await this.#rest.call(owner.serverId, route, schema);
    const body = JSON.stringify(value);
    await this.#repository.keep({ conversationId: owner.id, route, size: body.length, body });
    return value;
  }

  async #keptFile(owner: Owner, route: string): Promise<KeptFile | undefined> {
    const id = (await this.#repository.get(owner.id, route))?.fileId;
    return id === undefined ? undefined : this.#stored(id);
  }

  /** The earlier copy stays whole for whoever shows it, until the host prunes it. */
  async #download(owner: Owner, route: string): Promise<KeptFile> {
    const id = uuid();
    await this.#rest.download(owner.serverId, route, id);
    const file = await this.#stored(id);
    if (!file) throw new ServerProblem('not_found');
    const { size } = file.content;
    await this.#repository.keep({ conversationId: owner.id, route, size, fileId: id });
    return file;
  }

  async #stored(id: string): Promise<KeptFile | undefined> {
    const { url } = await this.#host.getAttachmentUrl({ id, type: 'application/octet-stream' });
    if (!url) return undefined;
    const response = await fetch(Capacitor.convertFileSrc(url));
    const content = await response.blob();
    URL.revokeObjectURL(url);
    return response.ok ? { id, content } : undefined;
  }
}
