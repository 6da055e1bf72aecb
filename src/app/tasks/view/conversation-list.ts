import { computed, inject, Injectable } from '@angular/core';
import { isActive, outcomeOf } from '../../../protocol/session-api';
import { HostStatus } from '../../servers/host-status';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { isSubagent } from '../../storage/conversation-state';
import type { Conversation } from '../../storage/records';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { Adapters } from '../engine/protocol-adapter';
import type { TaskView } from '../engine/task-view';
import { streamKey } from '../engine/work-state';
import type { Activity, ConversationView } from './conversation-view';

const BY_URGENCY: Activity[] = [
  'asking',
  'needs_attention',
  'unsent',
  'unconfirmed',
  'running',
  'idle',
];

const mostUrgent = (all: readonly (Activity | undefined)[]): Activity =>
  BY_URGENCY.find((each) => all.includes(each)) ?? 'idle';

function activityOf({ progress, link }: TaskView): Activity {
  if (progress === 'asking' || progress === 'asking_elsewhere') return 'asking';
  if (['refused', 'unconfirmed', 'needs_sign_in'].includes(link.kind)) return 'needs_attention';
  if (link.kind === 'queued') return 'running';
  return progress === 'unsent' || progress === 'unconfirmed' ? progress : 'running';
}

/** What the server's list says that a conversation is doing. */
function listedActivityOf({ listed, heardRev = 0, phase = 'IDLE' }: Conversation): Activity {
  // A result that came on a stream is newer than a row that still says "running".
  const activity = listed && heardRev <= listed.rev ? listed.activity : 'idle';
  if (activity === 'waiting' || phase === 'WAITING_APPROVAL') return 'asking';
  return activity === 'running' || isActive(phase) ? 'running' : 'idle';
}

/** Whether a conversation has a question, a problem or an unread result. */
export function needsUser({ activity, conversation }: ConversationView): boolean {
  return activity === 'asking' || activity === 'needs_attention' || conversation.unread;
}

const inOrderOfBirth = (a: Conversation, b: Conversation): number =>
  (a.sessionId ?? a.listed?.session_id ?? Infinity) -
    (b.sessionId ?? b.listed?.session_id ?? Infinity) || 0;

/** The conversations, with what each is doing. */
@Injectable({ providedIn: 'root' })
export class ConversationList {
  readonly #conversations = inject(ConversationRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #status = inject(HostStatus);
  readonly #servers = inject(Servers);
  readonly #adapters = inject(Adapters);

  /** By conversation id or `streamKey`. It changes only when an activity does, not on each delta. */
  readonly #activities = computed(
    () => {
      const work = this.#coordinator.work();
      const host = this.#status.state();
      const all: Record<string, Activity> = Object.create(null);
      const stopping: string[] = [];
      for (const task of work.tasks.values()) {
        const view = this.#adapters.of(task).viewOf(task, host, work);
        if (view.treeStop) stopping.push(task.conversationId);
        else all[task.conversationId] = mostUrgent([all[task.conversationId], activityOf(view)]);
      }
      for (const [key, stream] of work.streams) {
        const view = this.#adapters.of(stream).sharing?.viewOf(stream, host).run;
        if (view) all[key] = view.progress === 'finishing' ? 'idle' : activityOf(view);
      }
      return { all, stopping };
    },
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );

  /** Every visible conversation, sub-agents included, by id. */
  readonly byId = computed(() => {
    const servers = new Set(this.#servers.signedIn().map(({ id }) => id));
    const visible = [...this.#conversations.all().values()].filter(
      ({ deleted, serverId }) => !deleted && servers.has(serverId),
    );
    const { all: activities, stopping } = this.#activities();
    const views = new Map<string, ConversationView>();
    const children = Map.groupBy(
      visible.filter(isSubagent).sort(inOrderOfBirth),
      (child) => this.#conversations.parentOf(child)?.id,
    );
    const build = (conversation: Conversation): ConversationView => {
      const { id, serverId, listed, phase = 'IDLE' } = conversation;
      const subagents = (children.get(id) ?? []).map(build);
      const stream = this.#adapters.of(conversation).sharing?.streamOf(conversation);
      const live = activities[stream ? streamKey({ serverId, stream }) : id];
      const own = [activities[id], live ?? listedActivityOf(conversation)];
      const view = {
        conversation,
        subagents,
        lastRun: outcomeOf(phase) ?? listed?.last_status,
        stoppingSubagents: stopping.includes(id),
        activity: mostUrgent([...own, ...subagents.map(({ activity }) => activity)]),
      };
      views.set(id, view);
      return view;
    };
    for (const conversation of visible) if (!isSubagent(conversation)) build(conversation);
    return views;
  });

  readonly #tops = computed(() =>
    [...this.byId().values()].filter(({ conversation }) => !isSubagent(conversation)),
  );

  /** The list: pinned first, then newest first. */
  readonly roots = computed(() =>
    this.#tops().filter(({ conversation }) => !conversation.archived),
  );

  /** What is waiting, running or unread. An ask counts even in the archive, since nothing else shows it. */
  readonly active = computed(() =>
    this.#tops().filter(({ activity, conversation: { archived, unread } }) =>
      archived ? activity === 'asking' : activity !== 'idle' || unread,
    ),
  );

  /** The rows of the list that need the user. */
  readonly waiting = computed(() => this.roots().filter(needsUser));

  readonly archived = computed(() =>
    this.#tops().filter(({ conversation }) => conversation.archived),
  );
}
