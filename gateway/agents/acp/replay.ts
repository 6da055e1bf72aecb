import type { AgentConversation, DeskTurn } from '../agent-conversation.ts';
import type { AgentEvent } from '../agent.ts';
import { deskTurnsOf, type ReplayedTurn } from '../desk-turns.ts';
import { ReplyWriter } from './reply-writer.ts';
import { ToolCalls } from './tool-calls.ts';
import type { Output, Update } from './updates.ts';

/** Past this many characters the oldest turns are dropped, so that no history can fill the memory. */
const MAX_CHARS = 64 * 1024 * 1024;

interface CollectedTurn extends ReplayedTurn {
  text: string;
  reply: string;
  readonly messageIds: string[];
  readonly outputs: Output[];
  chars: number;
}

/** The history that an agent sends while it loads a session, gathered into turns. */
export class Replay {
  readonly #turns: CollectedTurn[] = [];
  #chars = 0;

  add(update: Update): void {
    if (update.type === 'user') this.#addMessage(update.text, update.messageId);
    else if (update.type === 'event' || update.type === 'tool') this.#addOutput(update);
    else return;
    const turn = this.#turns.at(-1);
    if (!turn) return;
    const chars = JSON.stringify(update).length;
    turn.chars += chars;
    this.#chars += chars;
    while (this.#chars > MAX_CHARS) this.#chars -= this.#turns.shift()?.chars ?? 0;
  }

  /** Leaves out a last turn that has no closing words, since the desk may still be working on it. */
  dropUnfinished(): boolean {
    const last = this.#turns.at(-1)?.outputs.at(-1);
    const isFinished =
      last?.type === 'event' && last.event.type === 'delta' && last.event.text !== '';
    return !isFinished && this.#turns.pop() !== undefined;
  }

  hasDeskTurns(conversation: AgentConversation): boolean {
    return deskTurnsOf(this.#turns, conversation.knownTurns()).length > 0;
  }

  /** Stores the turns that the conversation does not have. */
  async addDeskTurnsTo(conversation: AgentConversation): Promise<void> {
    const turns = deskTurnsOf(this.#turns, conversation.knownTurns()).map(
      ({ turn: { text, messageIds, outputs }, afterTaskId }): DeskTurn => ({
        afterTaskId,
        text,
        messageIds,
        events: eventsOf(outputs, conversation),
      }),
    );
    if (turns.length > 0) await conversation.addDeskTurns(turns);
  }

  #addMessage(text: string, messageId: string | undefined): void {
    const last = this.#turns.at(-1);
    if (last?.outputs.length === 0 && last.messageIds[0] === messageId) {
      last.text += text;
    } else {
      const messageIds = messageId === undefined ? [] : [messageId];
      this.#turns.push({ text, reply: '', messageIds, outputs: [], chars: 0 });
    }
  }

  /** Output before the first message is what a compaction has left of an earlier turn. */
  #addOutput(output: Output): void {
    const turn = this.#turns.at(-1);
    if (!turn) return;
    turn.outputs.push(output);
    if (output.type !== 'event') return;
    const { event, messageId } = output;
    if (event.type === 'delta') turn.reply += event.text;
    if (messageId && messageId !== turn.messageIds.at(-1)) turn.messageIds.push(messageId);
  }
}

function eventsOf(outputs: readonly Output[], conversation: AgentConversation): AgentEvent[] {
  const events: AgentEvent[] = [];
  const calls = new ToolCalls(conversation.folder, ({ bytes, type }) =>
    conversation.keepImage(bytes, type),
  );
  const writer = new ReplyWriter(
    { emit: (event) => events.push(event), keepMessageId: () => undefined },
    calls,
  );
  for (const output of outputs) writer.write(output);
  writer.flush();
  return events.filter((event) => !('text' in event) || event.text);
}
