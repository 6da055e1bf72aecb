import { Component, computed, inject, input, output, viewChild } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { of, switchMap, timer } from 'rxjs';
import { agentOf, Servers } from '../../../servers/servers';
import { WorkspaceClient } from '../../../servers/workspace-client';
import type { Conversation, ConversationStart } from '../../../storage/records';
import { revealedLine } from '../../parts/revealed';
import type { ListedOption } from '../option-list';
import { Suggestions } from '../suggestions';
import { mentionAt, withMention, type Typing } from './mentions';

/** A run of keystrokes asks the server once. */
const PAUSE_MS = 100;

/** Offers the paths in the agent's folder after an `@`. Offline it offers none. */
@Component({
  selector: 'hf-path-menu',
  imports: [Suggestions],
  template: `
    <hf-suggestions
      label="Files"
      i18n-label
      [options]="options()"
      [typed]="typed() ?? ''"
      (picked)="complete($event)"
    />
  `,
})
export class PathMenu {
  readonly start = input.required<ConversationStart & Partial<Conversation>>();
  readonly typing = input.required<Typing>();
  readonly completed = output<Typing>();

  readonly suggestions = viewChild(Suggestions);

  readonly #client = inject(WorkspaceClient);
  readonly #servers = inject(Servers);

  protected readonly typed = computed(() => mentionAt(this.typing()));

  readonly #paths = toSignal(
    toObservable(this.typed).pipe(
      switchMap((typed) =>
        typed === undefined ? of([]) : timer(PAUSE_MS).pipe(switchMap(() => this.#fetch(typed))),
      ),
    ),
    { initialValue: [] },
  );

  protected readonly options = computed((): ListedOption[] =>
    this.#paths().map((path) => ({ id: path, label: revealedLine(path) })),
  );

  protected complete(path: string): void {
    this.completed.emit(withMention(this.typing(), path));
  }

  async #fetch(typed: string): Promise<string[]> {
    const { serverId, remoteId, listed, folder } = this.start();
    const agent = agentOf(this.#servers.get(serverId), this.start().agent);
    if (!agent?.files) return [];
    const where = listed ? { serverId, remoteId } : { serverId, agent: agent.id, folder };
    return this.#client.paths(where, typed).catch(() => []);
  }
}
