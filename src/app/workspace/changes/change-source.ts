import { inject, Injectable } from '@angular/core';
import { defer, type Observable } from 'rxjs';
import { ChangeList, FileLines, HunkPage, type Side } from '../../../protocol/changes-api';
import { conversationPath, withQuery } from '../../servers/conversation-client';
import { MessageRepository } from '../../storage/message-repository';
import { changesIn } from '../../tasks/reply/reply';
import { KeptReads, type KeptFile, type Owner } from '../kept-reads';

/** The changes of one task, or with no `taskId` those of the whole conversation. */
export interface Subject {
  readonly owner: Owner;
  readonly taskId?: string;
}

/** Some changes at one version, whose content is therefore fixed. */
export interface Listed extends Subject {
  readonly version: string;
}

/** Reads changes from the reply that brought them, from an earlier read, or else from the server. */
@Injectable({ providedIn: 'root' })
export class ChangeSource {
  readonly #reads = inject(KeptReads);
  readonly #messages = inject(MessageRepository);

  list(subject: Subject): Observable<ChangeList> {
    const { owner, taskId } = subject;
    if (!taskId) return this.#reads.latest(owner, routeOf(subject), ChangeList);
    return defer(async () => {
      const messages = await this.#messages.ofTask(owner.id, taskId);
      const { summary, files } = changesIn(messages.flatMap(({ parts }) => parts)) ?? {};
      if (summary && files) return { summary, files: [...files], version: taskId };
      const isFinal = (list: ChangeList): boolean => list.summary.state !== 'pending';
      return this.#reads.fixed(owner, routeOf(subject), ChangeList, isFinal);
    });
  }

  moreFiles(listed: Listed, from: number): Promise<ChangeList> {
    return this.#reads.fixed(listed.owner, partOf(listed, '', { from }), ChangeList);
  }

  hunks(listed: Listed, path: string, cursor?: string): Promise<HunkPage> {
    return this.#reads.fixed(listed.owner, partOf(listed, '/hunks', { path, cursor }), HunkPage);
  }

  lines(listed: Listed, path: string, from: number, count: number): Promise<FileLines> {
    const route = partOf(listed, '/lines', { path, side: 'new', from, count });
    return this.#reads.fixed(listed.owner, route, FileLines);
  }

  side(listed: Listed, path: string, side: Side): Promise<KeptFile> {
    return this.#reads.fixedFile(listed.owner, partOf(listed, '/file', { path, side }));
  }
}

function routeOf({ owner, taskId }: Subject): string {
  return `${taskId ? `tasks/${encodeURIComponent(taskId)}` : conversationPath(owner)}/changes`;
}

function partOf(listed: Listed, part: string, query: object): string {
  return withQuery(routeOf(listed) + part, { ...query, version: listed.version });
}
