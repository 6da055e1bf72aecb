import { inject, Injectable } from '@angular/core';
import { firstValueFrom } from 'rxjs';
import { toolOwnerOf } from '../../chat/parts/tools/tool-owner';
import { Dialogs } from '../../common/dialogs';
import { isGone } from '../../common/problems';
import { Sharing } from '../../common/sharing';
import { MessageRepository } from '../../storage/message-repository';
import type { Conversation, Message } from '../../storage/records';
import type { ReplyPart, ToolPart } from '../../storage/reply-part';
import { ChatStreamCoordinator } from '../../tasks/engine/chat-stream-coordinator';
import { Adapters } from '../../tasks/engine/protocol-adapter';
import { ConversationList } from '../../tasks/view/conversation-list';
import { timelineOf } from '../../tasks/view/timeline';
import { ConversationHistory } from '../../tasks/view/conversation-history';
import { ToolBodies, type ToolOwner } from '../../tasks/view/tool-bodies';
import { toMarkdown } from './to-markdown';
import { shownTitle } from '../shown-title';

/** What an export could not fetch, although the server may still have it. */
interface Gaps {
  turns: boolean;
  bodies: boolean;
}

/** Exports a whole conversation, with the turns and tool bodies that only its server has. */
@Injectable({ providedIn: 'root' })
export class ConversationExport {
  readonly #messages = inject(MessageRepository);
  readonly #history = inject(ConversationHistory);
  readonly #bodies = inject(ToolBodies);
  readonly #dialogs = inject(Dialogs);
  readonly #sharing = inject(Sharing);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #adapters = inject(Adapters);
  readonly #list = inject(ConversationList);
  readonly #underWay = new Set<string>();

  /** If the server cannot give its part, the user chooses, and the document marks each gap. */
  async save(conversation: Conversation): Promise<void> {
    const { id } = conversation;
    if (this.#underWay.has(id)) return;
    this.#underWay.add(id);
    const gaps = { turns: false, bodies: false };
    const waitingWords = $localize`Fetching the rest from the server…`;
    const document = await this.#dialogs
      .waitFor(waitingWords, (signal) => this.#write(conversation, gaps, signal))
      .finally(() => this.#underWay.delete(id));
    if (!document || ((gaps.turns || gaps.bodies) && !(await this.#confirmGaps()))) return;
    await this.#sharing.saveMarkdown(shownTitle(conversation), document);
  }

  async #write(conversation: Conversation, gaps: Gaps, signal: AbortSignal): Promise<string> {
    const { id } = conversation;
    const withBodies = async (
      messageId: string,
      parts: readonly ReplyPart[],
    ): Promise<ReplyPart[]> => {
      const whole: ReplyPart[] = [];
      for (const part of parts) {
        signal.throwIfAborted();
        const lacksBody = part.kind === 'tool' && part.more;
        whole.push(lacksBody ? await this.#whole(toolOwnerOf(id, messageId), part, gaps) : part);
      }
      return whole;
    };

    await this.#history.fetchBackTo(id).catch(() => (gaps.turns = true));
    const live = await firstValueFrom(this.#coordinator.watch(id));
    const stored = await this.#messages.from(id);
    const { items, followUps } = timelineOf(stored, live, this.#adapters.of(conversation).sharing);
    const messages: Message[] = [];
    for (const each of stored)
      messages.push({ ...each, parts: await withBodies(each.id, each.parts) });
    const running = [];
    for (const item of items) {
      if (item.kind !== 'reply' || !item.task) continue;
      const { requestId: messageId } = toolOwnerOf(id, item.key);
      running.push({ messageId, parts: await withBodies(messageId, item.parts) });
    }
    const { subagents = [], activity } = this.#list.byId().get(id) ?? {};
    // Its server is at work on a task that this device has not been able to follow.
    gaps.turns ||=
      activity !== 'idle' && subagents.length === 0 && live.tasks.length === 0 && !live.shared?.run;
    return toMarkdown(shownTitle(conversation), messages, {
      lacksTurns: gaps.turns,
      running,
      queued: followUps.map(({ message }) => message.id),
      subagents: subagents.map((each) => shownTitle(each.conversation)),
    });
  }

  /** After one failure the server is not asked again, since each try could wait for a timeout. */
  async #whole(owner: ToolOwner, tool: ToolPart, gaps: Gaps): Promise<ToolPart> {
    if (gaps.bodies) return (await this.#bodies.kept(owner, tool)) ?? tool;
    return this.#bodies.load(owner, tool, { keep: false }).catch((error: unknown) => {
      gaps.bodies = !isGone(error);
      return tool;
    });
  }

  #confirmGaps(): Promise<boolean> {
    return this.#dialogs.confirm(
      $localize`Export only a part?`,
      $localize`Some of this conversation is only on the server, and could not be fetched. The file will say where something is missing.`,
      $localize`Export`,
      { destructive: false },
    );
  }
}
