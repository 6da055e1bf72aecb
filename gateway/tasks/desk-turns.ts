import { setImmediate as nextTurn } from 'node:timers/promises';
import type { DeskTurn } from '../agents/agent-conversation.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { SLICE_MS } from '../pacer.ts';
import type { Conversation } from '../store/conversations.ts';
import type { GatewayEvent } from '../store/tasks.ts';
import { keepEnds } from '../text/shorten.ts';
import { forAgent, type Core } from './core.ts';
import type { Write } from './event-log.ts';
import { OutputMeter } from './output-meter.ts';
import { unsentTask } from './responder.ts';
import { shortenTool } from './shorten-tool.ts';

/** The room that is left between turns that come before all others. */
const SPACING = 1000;
const TEXT_END_CHARS = 128 * 1024;

/**
 * Stores the turns that were taken at the desk as completed tasks, each in its place. A long history
 * takes several commits. Each holds whole turns, so what a crash leaves out is found again later.
 */
export async function addDeskTurns(
  core: Core,
  conversation: Conversation,
  turns: readonly DeskTurn[],
): Promise<void> {
  using _held = core.runs.hold(conversation.id);
  for (const [afterTaskId, group] of Map.groupBy(turns, (turn) => turn.afterTaskId)) {
    const placesFor = (): number[] => freePlaces(core, conversation, afterTaskId, group.length);
    const places = forAgent(core, conversation.id, placesFor);
    if (!places) return;
    const left = group.map((turn, at) => ({ turn, position: places.at(at) })).reverse();
    const storeSome = (write: Write): true => {
      const deadline = performance.now() + SLICE_MS;
      for (let next; performance.now() < deadline && (next = left.pop());) {
        storeTurn(core, write, conversation, next.turn, next.position);
      }
      return true;
    };
    while (left.length > 0) {
      if (!forAgent(core, conversation.id, () => core.eventLog.commit(storeSome))) return;
      await nextTurn();
    }
  }
}

/** Spreads `count` places over the first gap after a task that has room. None means at the end. */
function freePlaces(
  { store: { tasks } }: Core,
  { id, user }: Conversation,
  afterTaskId: string | undefined,
  count: number,
): number[] {
  const taken = tasks
    .above(id)
    .map(({ position }) => position)
    .reverse();
  const after = afterTaskId === undefined ? undefined : tasks.byId(user, afterTaskId);
  let lower = after?.position ?? (taken[0] ?? 0) - SPACING * (count + 1);
  for (const upper of taken.filter((position) => position > lower)) {
    const step = Math.floor((upper - lower) / (count + 1));
    if (step > 0) return Array.from({ length: count }, (_, at) => lower + step * (at + 1));
    lower = upper;
  }
  return [];
}

function storeTurn(
  { store }: Core,
  write: Write,
  conversation: Conversation,
  turn: DeskTurn,
  position: number | undefined,
): void {
  const text = keepEnds(turn.text, TEXT_END_CHARS);
  store.conversations.touch(conversation.id, text);
  const task = store.tasks.create({ ...unsentTask(conversation, text), origin: 'desk', position });
  store.messageIds.add(task, turn.messageIds);
  write(task, { type: 'ack', task_id: task.id }, { type: 'typing' });
  for (const event of withinLimits(turn)) write(task, event);
}

/** A turn's events and its ending, as far as the limits of a task allow. */
function* withinLimits({ events }: DeskTurn): Generator<GatewayEvent> {
  const { replyChars, taskOutputChars } = GATEWAY_LIMITS;
  const meter = new OutputMeter();
  let reply = '';
  for (const event of events) {
    const kept = event.type === 'tool' ? shortenTool(event) : event;
    const text = kept.type === 'delta' ? kept.text : '';
    meter.add(kept);
    if (reply.length + text.length > replyChars || meter.total > taskOutputChars) {
      yield { type: 'notice', text: 'The rest of this turn is too large to show' };
      break;
    }
    reply += text;
    yield kept;
  }
  yield { type: 'end', text: reply };
}
