import { computed, inject, Injectable } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { ActivatedRoute, Router, type Params } from '@angular/router';
import type { FilePlace, PathOpener } from '../markdown/paths';
import { agentOf, Servers } from '../servers/servers';
import { ConversationTimeline } from '../tasks/view/conversation-timeline';
import type { Owner } from './kept-reads';

/** The value of `changes` that stands for the whole conversation. Any other is a task's id. */
export const WHOLE = 'all';

const CLOSED = { changes: null, whole: null, folder: null, file: null, line: null };

/**
 * What the panel beside a chat shows. It is kept in the page's address, so it survives a reload.
 * A file lies over a folder, and a folder over changes.
 */
@Injectable()
export class PanelRoute implements PathOpener {
  readonly #router = inject(Router);
  readonly #route = inject(ActivatedRoute);
  readonly #chat = inject(ConversationTimeline);
  readonly #servers = inject(Servers);
  readonly #query = toSignal(this.#route.queryParamMap, { requireSync: true });

  /** The open conversation, if its server keeps it. */
  readonly owner = computed(
    (): Owner | undefined => {
      const { id, serverId, remoteId, gone } = this.#chat.conversation() ?? {};
      return id && serverId && remoteId && !gone ? { id, serverId, remoteId } : undefined;
    },
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );

  readonly changes = computed(() => this.#query().get('changes') ?? undefined);
  /** Whether a task's changes have been switched to those of the whole conversation. */
  readonly whole = computed(() => this.changes() === WHOLE || this.#query().has('whole'));
  readonly folder = computed(() => this.#query().get('folder') ?? undefined);
  readonly file = computed(() => this.#query().get('file') ?? undefined);
  readonly line = computed(() => Number(this.#query().get('line')) || undefined);
  readonly isOpen = computed(
    () => !!this.owner() && (this.changes() ?? this.folder() ?? this.file()) !== undefined,
  );

  canOpenPaths(): boolean {
    const conversation = this.#chat.conversation();
    const agent = agentOf(this.#servers.get(conversation?.serverId), conversation?.agent);
    return !!this.owner() && !!agent?.files;
  }

  openPath({ path, line }: FilePlace, replaceUrl = false): void {
    void this.#go({ file: path, line }, replaceUrl);
  }

  openFolder(folder: string): void {
    void this.#go({ folder, file: null, line: null });
  }

  openChanges(taskId: string): void {
    void this.#go({ ...CLOSED, changes: taskId });
  }

  showWhole(whole: boolean): void {
    void this.#go({ whole: whole || null }, true);
  }

  /** Uncovers what lies below. From a folder, it first goes up. */
  back(): void {
    const folder = this.folder();
    if (this.file() !== undefined) void this.#go({ file: null, line: null });
    else if (folder !== undefined) void this.#go({ folder: folder ? parentOf(folder) : null });
    else void this.close();
  }

  close(): Promise<unknown> {
    return this.#go(CLOSED);
  }

  #go(queryParams: Params, replaceUrl = false): Promise<unknown> {
    const how = { relativeTo: this.#route, queryParamsHandling: 'merge', replaceUrl } as const;
    return this.#router.navigate([], { ...how, queryParams });
  }
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
