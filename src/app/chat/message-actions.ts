import { inject, Injectable } from '@angular/core';
import { copyOutline, createOutline, refreshOutline, shareSocialOutline } from 'ionicons/icons';
import { Dialogs, type Action } from '../common/dialogs';
import { describeProblem } from '../common/problems';
import { Sharing } from '../common/sharing';
import { plainTerminalText } from '../markdown/terminal-text';
import { ConversationRepository } from '../storage/conversation-repository';
import { MessageRepository } from '../storage/message-repository';
import type { Message } from '../storage/records';
import type { ReplyPart } from '../storage/reply-part';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { ChatStreamLauncher } from '../tasks/engine/chat-stream-launcher';
import { partsOf, textOf } from '../tasks/reply/reply';
import { Inbox } from './composer/inbox';
import { describeFileProblem } from './files/file-words';
import { ShownFiles } from './files/shown-files';

/** A task that the server skips can end between the two halves of a double tap. */
const REPEAT_MS = 500;

/** What the user can do with a message. */
@Injectable({ providedIn: 'root' })
export class MessageActions {
  readonly #dialogs = inject(Dialogs);
  readonly #sharing = inject(Sharing);
  readonly #inbox = inject(Inbox);
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #files = inject(ShownFiles);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  /** The request that each message last started, by the message's id. */
  readonly #started = new Map<string, { request: Promise<string | undefined>; at: number }>();

  /** Copies what the agent wrote, as it is shown. */
  copyReply(parts: readonly ReplyPart[]): void {
    this.#sharing.copy(plainTerminalText(textOf(parts)));
  }

  runAgain(message: Message): void {
    this.#start(message, async () =>
      (await this.#fetchFiles(message)) ? this.#launcher.runAgain(message) : undefined,
    );
  }

  /** Asks the agent for the rest of a reply that was cut off. */
  continueFrom(reply: Message): void {
    const text = $localize`Continue from where you were cut off.`;
    this.#start(reply, () => this.#launcher.sendText(reply.conversationId, text));
  }

  /** Asks the agent to take up a task that ended when its server stopped. */
  continueInterrupted(message: Message): void {
    const text = $localize`Continue from where you were interrupted.`;
    this.#start(message, () => this.#launcher.sendText(message.conversationId, text));
  }

  async showMenu(message: Message): Promise<void> {
    const { text, role, conversationId, ordinal } = message;
    const earlier =
      role === 'user' ? [message] : await this.#messages.page(conversationId, 100, ordinal);
    const userMessage = earlier.findLast((each) => each.role === 'user');
    const mayStillRun =
      userMessage?.outcome?.kind === 'abandoned' || userMessage?.outcome?.kind === 'discarded';
    const { gone, remoteParent } = this.#conversations.all().get(conversationId) ?? {};
    const takesMessages = !gone && remoteParent === undefined;
    const ended =
      userMessage && !mayStillRun && !this.#coordinator.work().tasks.has(userMessage.id);
    const actions: (Action | false | undefined)[] = [
      {
        text: $localize`Copy`,
        icon: copyOutline,
        run: () => (role === 'user' ? this.#sharing.copy(text) : this.copyReply(partsOf(message))),
      },
      this.#sharing.canShare && {
        text: $localize`Share`,
        icon: shareSocialOutline,
        run: () => this.#sharing.share(role === 'user' ? text : plainTerminalText(text)),
      },
      takesMessages &&
        role === 'user' && {
          text: $localize`Edit and send again`,
          icon: createOutline,
          run: () => this.edit(message),
        },
      takesMessages &&
        ended &&
        userMessage.origin !== 'agent' && {
          text: $localize`Run again`,
          icon: refreshOutline,
          run: () => this.runAgain(userMessage),
        },
    ];
    await this.#dialogs.choose(actions.filter((action) => !!action));
  }

  /** Puts a message's text and files into the composer. */
  async edit(message: Message): Promise<void> {
    const { text } = message;
    const attachments = (await this.#fetchFiles(message)) ? message.attachments : [];
    this.#inbox.shared.set({ text, attachments, refused: [] });
  }

  /** A file from another device must be on this one before it can be sent again. */
  async #fetchFiles({ attachments, conversationId }: Message): Promise<boolean> {
    try {
      for (const file of attachments)
        URL.revokeObjectURL(await this.#files.urlOf(file, conversationId));
      return true;
    } catch (error) {
      void this.#dialogs.toast(describeFileProblem(error));
      return false;
    }
  }

  /** Starts a task from a message, unless the task that it last started is very new or has not ended. */
  #start({ id }: Message, launch: () => Promise<string | undefined>): void {
    const [last, at] = [this.#started.get(id), performance.now()];
    if (last && at - last.at < REPEAT_MS) return;
    const request = Promise.resolve(last?.request)
      .then((known) => (known && this.#coordinator.work().tasks.has(known) ? known : launch()))
      .catch((error: unknown) => void this.#dialogs.toast(describeProblem(error)));
    this.#started.set(id, { request, at });
  }
}
