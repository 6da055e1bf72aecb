import { inject, Injectable } from '@angular/core';
import { toolOwnerOf } from '../chat/parts/tools/tool-owner';
import { Dialogs } from '../common/dialogs';
import { isGone } from '../common/problems';
import { Sharing } from '../common/sharing';
import { MessageRepository } from '../storage/message-repository';
import type { Conversation, Message } from '../storage/records';
import type { ReplyPart, ToolPart } from '../storage/reply-part';
import { ConversationHistory } from '../tasks/view/conversation-history';
import { ToolBodies, type ToolOwner } from '../tasks/view/tool-bodies';
import { toMarkdown } from './export';
import { shownTitle } from './shown-title';

/** An export that takes longer than this says that it is under way. */
const QUIET_MS = 1000;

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
  readonly #underWay = new Set<string>();

  /** If the server cannot give its part, the user chooses, and the document marks each gap. */
  async save(conversation: Conversation): Promise<void> {
    const { id } = conversation;
    const sayUnderWay = (): void =>
      void this.#dialogs.toast($localize`Fetching the rest from the server…`);
    if (this.#underWay.has(id)) return sayUnderWay();
    this.#underWay.add(id);
    const timer = setTimeout(sayUnderWay, QUIET_MS);
    const gaps = { turns: false, bodies: false };
    const messages = await this.#gather(id, gaps).finally(() => {
      clearTimeout(timer);
      this.#underWay.delete(id);
    });
    if ((gaps.turns || gaps.bodies) && !(await this.#confirmGaps())) return;
    const title = shownTitle(conversation);
    await this.#sharing.saveMarkdown(title, toMarkdown(title, messages, gaps.turns));
  }

  async #gather(id: string, gaps: Gaps): Promise<Message[]> {
    await this.#history.fetchBackTo(id).catch(() => (gaps.turns = true));
    const messages: Message[] = [];
    for (const message of await this.#messages.from(id)) {
      const owner = toolOwnerOf(id, message.id);
      const parts: ReplyPart[] = [];
      for (const part of message.parts)
        parts.push(part.kind === 'tool' && part.more ? await this.#whole(owner, part, gaps) : part);
      messages.push({ ...message, parts });
    }
    return messages;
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
