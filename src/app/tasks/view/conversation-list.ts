import { computed, inject, Injectable } from '@angular/core';
import { firstValueFrom } from 'rxjs';
import { isActive, outcomeOf } from '../../../protocol/session-api';
import { titleOf } from '../../../protocol/title';
import { HostStatus } from '../../servers/host-status';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Conversation } from '../../storage/records';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import type { Activity, ConversationView } from './conversation-view';
import { Adapters } from '../engine/protocol-adapter';
import { streamKey } from '../engine/work-state';
import { TaskControls } from '../engine/task-controls';
import type { TaskView } from '../engine/task-view';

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

/** The conversations with what each is doing, and what the user can do to one. */
@Injectable({ providedIn: 'root' })
export class ConversationList {
  readonly #conversations = inject(ConversationRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #status = inject(HostStatus);
  readonly #servers = inject(Servers);
  readonly #adapters = inject(Adapters);
  readonly #controls = inject(TaskControls);

  /** By conversation id or `streamKey`. It changes only when an activity does, not on each delta. */
  readonly #activities = computed(
    () => {
      const work = this.#coordinator.work();
      const host = this.#status.state();
      const all: Record<string, Activity> = {};
      for (const task of work.tasks.values()) {
        all[task.conversationId] = mostUrgent([
          all[task.conversationId],
          activityOf(this.#adapters.of(task).viewOf(task, host, work)),
        ]);
      }
      for (const [key, stream] of work.streams) {
        const view = this.#adapters.of(stream).sharing?.viewOf(stream, host).run;
        if (view) all[key] = view.progress === 'finishing' ? 'idle' : activityOf(view);
      }
      return all;
    },
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );

  /** Every visible conversation, sub-agents included, by id. */
  readonly byId = computed(() => {
    const servers = new Set(this.#servers.signedIn().map(({ id }) => id));
    const visible = [...this.#conversations.all().values()].filter(
      ({ deleted, serverId }) => !deleted && servers.has(serverId),
    );
    const activities = this.#activities();
    const views = new Map<string, ConversationView>();
    const children = visible
      .filter(({ parentSessionId }) => parentSessionId !== undefined)
      .sort((a, b) => (a.sessionId ?? 0) - (b.sessionId ?? 0));
    const build = (conversation: Conversation): ConversationView => {
      const { id, serverId, sessionId, phase = 'IDLE' } = conversation;
      const subagents = children
        .filter((each) => each.serverId === serverId && each.parentSessionId === sessionId)
        .map(build);
      const listed = phase === 'WAITING_APPROVAL' ? 'asking' : isActive(phase) ? 'running' : 'idle';
      const stream = this.#adapters.of(conversation).sharing?.streamOf(conversation) ?? '';
      const own = [activities[id], activities[streamKey({ serverId, stream })] ?? listed];
      const view = {
        conversation,
        subagents,
        lastRun: outcomeOf(phase),
        activity: mostUrgent([...own, ...subagents.map(({ activity }) => activity)]),
      };
      views.set(id, view);
      return view;
    };
    visible.filter(({ parentSessionId }) => parentSessionId === undefined).forEach(build);
    return views;
  });

  /** Pinned first, then newest first. */
  readonly roots = computed(() =>
    [...this.byId().values()].filter(
      ({ conversation }) => conversation.parentSessionId === undefined,
    ),
  );

  async rename(conversation: Conversation, name: string): Promise<void> {
    const title = titleOf(name);
    if (!title) return;
    await this.#conversations.update(conversation.id, { title, renamed: true });
    // If the server cannot be told, the name still holds on this device.
    await this.#adapters
      .of(conversation)
      .sharing?.rename(conversation, title)
      .catch(() => undefined);
  }

  /** Hides a conversation. Until `erase`, `restore` brings it back whole. */
  remove({ id }: Conversation): Promise<void> {
    return this.#conversations.update(id, { deleted: true });
  }

  restore({ id }: Conversation): Promise<void> {
    return this.#conversations.update(id, { deleted: false });
  }

  /** Stops what a removed conversation was running, and erases it from this device. */
  async erase({ id, serverId }: Conversation): Promise<void> {
    const work = await firstValueFrom(this.#coordinator.work$);
    const tasks = [...work.tasks.values()].filter(({ conversationId }) => conversationId === id);
    // Last first, so that no follow-up starts when the task before it stops.
    for (const { requestId } of tasks.reverse())
      await this.#controls.stop({ serverId, stream: requestId });
    await this.#conversations.erase(id);
  }
}
