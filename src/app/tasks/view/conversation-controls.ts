import { inject, Injectable } from '@angular/core';
import { defer, firstValueFrom, retry } from 'rxjs';
import { v4 as uuid } from 'uuid';
import type { SettingValues } from '../../../protocol/agent-options';
import { titleOf } from '../../../protocol/title';
import { ConversationRepository } from '../../storage/conversation-repository';
import { asRead, updateOf, withChange } from '../../storage/conversation-state';
import { Database } from '../../storage/database';
import { DraftRepository } from '../../storage/draft-repository';
import { eraseConversations } from '../../storage/erasure';
import { MessageRepository } from '../../storage/message-repository';
import type { Conversation } from '../../storage/records';
import { DRAFTS } from '../../storage/tables';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { ChatStreamExecutor } from '../engine/chat-stream-executor';
import { Adapters } from '../engine/protocol-adapter';
import { TaskControls } from '../engine/task-controls';
import { tasksIn } from '../engine/work-state';
import type { ConversationView } from './conversation-view';

const RETRY_MS = 5000;

/** For a change to a hidden conversation, which the user could not ask for again if its write failed. */
function untilStored(change: () => Promise<void>): Promise<void> {
  return firstValueFrom(defer(change).pipe(retry({ delay: RETRY_MS })));
}

/** What the user can do to a conversation. Each change is stored first, and needs no network. */
@Injectable({ providedIn: 'root' })
export class ConversationControls {
  readonly #db = inject(Database);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  readonly #drafts = inject(DraftRepository);
  readonly #adapters = inject(Adapters);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #tasks = inject(TaskControls);

  async rename(conversation: Conversation, name: string): Promise<void> {
    const title = titleOf(name);
    if (!title) return;
    await this.#change(conversation, (now) => withChange({ ...now, renamed: true }, { title }));
    // If a session server cannot be told, the name still holds on this device.
    await this.#adapters
      .of(conversation)
      .sharing?.rename(conversation, title)
      .catch(() => undefined);
  }

  pin(conversation: Conversation, pinned: boolean): Promise<void> {
    return this.#change(conversation, (now) => withChange(now, { pinned }));
  }

  archive(conversation: Conversation, archived: boolean): Promise<void> {
    return this.#change(conversation, (now) => withChange(now, { archived }));
  }

  markRead(conversation: Conversation): Promise<void> {
    return this.#change(conversation, asRead);
  }

  /** Changes some of the agent's settings, also for a task that is running. */
  choose(conversation: Conversation, settings: SettingValues): Promise<void> {
    return this.#change(conversation, (now) => withChange(now, { settings }));
  }

  /** Stops every sub-agent under a conversation, and the tasks that started them. */
  stopSubagents({ conversation, subagents }: ConversationView): Promise<void> {
    const busy = subagents.filter(({ activity }) => activity !== 'idle');
    const taskIds = new Set(busy.flatMap((child) => child.conversation.spawnedBy ?? []));
    return this.#tasks.stopTrees(conversation, [...taskIds]);
  }

  /** Hides a conversation. Until `erase`, `restore` brings it back whole. */
  remove(conversation: Conversation): Promise<void> {
    return this.#change(conversation, (now) => ({ ...now, deleted: true }));
  }

  restore(conversation: Conversation): Promise<void> {
    return untilStored(() => this.#change(conversation, (now) => ({ ...now, deleted: false })));
  }

  /** Stops what a removed conversation was running, and erases it here and on a server that keeps it. */
  async erase({ id, serverId }: Conversation): Promise<void> {
    // Last first, so that no follow-up starts when the task before it stops.
    for (const { requestId } of tasksIn(this.#coordinator.now, id).reverse())
      await this.#tasks.stop({ serverId, stream: requestId });
    await untilStored(() => this.#executor.run(() => this.#conversations.erase(id)));
  }

  /** Moves what is left of a conversation that was deleted elsewhere into a new chat's draft, and returns that chat's id. */
  moveToNewChat({ id, serverId, agent, folder, settings }: Conversation): Promise<string> {
    return this.#executor.run(async () => {
      const notRun = (await this.#messages.from(id)).filter(
        ({ outcome }) => outcome?.kind === 'failed' && outcome.code === 'conversation_deleted',
      );
      const unsent = await this.#drafts.get(id);
      const left = [...notRun, unsent].filter((each) => each !== undefined);
      const draft = {
        conversationId: uuid(),
        text: left.flatMap(({ text }) => text || []).join('\n\n'),
        attachments: left.flatMap(({ attachments }) => attachments),
        comments: unsent?.comments,
        start: { serverId, agent, folder, settings },
      };
      await this.#db.write([DRAFTS.insert(draft), ...eraseConversations('id = ?', id)]);
      return draft.conversationId;
    });
  }

  /** It takes a turn of the executor, so that no row from the server is stored in between. */
  #change({ id }: Conversation, change: (now: Conversation) => Conversation): Promise<void> {
    return this.#executor.run(async () => {
      const now = this.#conversations.all().get(id);
      if (now && !now.erased) await this.#db.write(updateOf(now, change(now)));
    });
  }
}
