import {
  Component,
  computed,
  DestroyRef,
  effect,
  inject,
  linkedSignal,
  signal,
} from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { RouterLink } from '@angular/router';
import { map, switchMap } from 'rxjs';
import { AppVisibility } from '../lifecycle/app-visibility';
import { HostStatus } from '../servers/host-status';
import { LastAnswers } from '../servers/last-answers';
import { Servers } from '../servers/servers';
import { MessageRepository } from '../storage/message-repository';
import type { Message } from '../storage/records';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { ConversationList } from '../tasks/view/conversation-list';
import type { ConversationView } from '../tasks/view/conversation-view';
import { askerOf, groupOf, GROUPS } from './overview-groups';
import { OverviewRow } from './overview-row';
import { RemoteSteps } from './remote-steps';

/** A group shows this many rows at first, and this many more at each tap. */
const PAGE_ROWS = 10;

/** All that waits for the user, has ended unread or is running, on every server. */
@Component({
  selector: 'hf-overview',
  imports: [OverviewRow, RouterLink],
  providers: [RemoteSteps],
  templateUrl: './overview.html',
  styleUrl: './overview.css',
})
export class Overview {
  readonly #list = inject(ConversationList);
  readonly #messages = inject(MessageRepository);
  readonly #controls = inject(ConversationControls);

  /** Changes when a conversation becomes unread, and when more of one has been fetched. */
  readonly #unread = computed(
    () =>
      this.#list
        .active()
        .filter(({ conversation }) => conversation.unread)
        .slice(0, 2 * this.limit())
        .map(({ conversation: { id, tasksRev, updatedAt } }) => ({ id, tasksRev, updatedAt })),
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  /** A new ask goes last, so that it never slides under a finger that is about to allow another. */
  readonly #askOrder = linkedSignal<string[], string[]>({
    source: () =>
      this.#list
        .active()
        .flatMap(({ activity, conversation }) => (activity === 'asking' ? conversation.id : [])),
    computation: (ids, previous) => [
      ...new Set([
        ...(previous?.value ?? []).filter((id) => ids.includes(id)),
        ...ids.toReversed(),
      ]),
    ],
  });

  protected readonly servers = inject(Servers);
  protected readonly status = inject(HostStatus);
  protected readonly lastAnswers = inject(LastAnswers);
  protected readonly limit = signal(PAGE_ROWS);
  /** The last message of each unread conversation, by that conversation's id. */
  protected readonly lastMessages = toSignal(
    toObservable(this.#unread).pipe(
      switchMap((all) => Promise.all(all.map(({ id }) => this.#messages.page(id, 1)))),
      map((pages) => new Map(pages.flat().map((each) => [each.conversationId, each]))),
    ),
    { initialValue: new Map<string, Message>() },
  );
  protected readonly headings = {
    asking: $localize`Needs your answer`,
    failed: $localize`Failed`,
    finished: $localize`Finished`,
    running: $localize`Running`,
  };

  protected readonly groups = computed(() => {
    const byGroup = Map.groupBy(this.#list.active(), (view) =>
      groupOf(view, this.lastMessages().get(view.conversation.id)?.outcome?.kind === 'failed'),
    );
    const placeOf = ({ conversation }: ConversationView): number =>
      this.#askOrder().indexOf(conversation.id);
    byGroup.get('asking')?.sort((a, b) => placeOf(a) - placeOf(b));
    return GROUPS.flatMap((name) => {
      const views = byGroup.get(name);
      return views ? { name, views } : [];
    });
  });

  constructor() {
    const { askingIds } = inject(AppVisibility);
    effect(() => {
      const { views = [] } = this.groups().find(({ name }) => name === 'asking') ?? {};
      askingIds.set(views.slice(0, this.limit()).map((view) => askerOf(view).conversation.id));
    });
    inject(DestroyRef).onDestroy(() => askingIds.set([]));
  }

  protected more(): void {
    this.limit.update((limit) => limit + PAGE_ROWS);
  }

  protected async markRead(views: readonly ConversationView[]): Promise<void> {
    for (const { conversation } of views) await this.#controls.markRead(conversation);
  }
}
