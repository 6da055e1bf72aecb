import type { MessageOutline } from '../../../storage/message-repository';
import { replyId } from '../../../storage/records';
import { REPLY_STEP } from '../task-result';

/** Messages that the server does not have sit this far apart, between a reply and the next message. */
const LOCAL_STEP = 1 / 1024;

export type Placeable = Pick<MessageOutline, 'id' | 'ordinal'>;

/**
 * Gives each of a conversation's messages its ordinal. The server's `orders` place a message and
 * its reply. A message that is still on its way sorts last. Any other message that the server has not
 * placed stays behind the one that it followed.
 */
export function arrange(
  messages: readonly Placeable[],
  orders: ReadonlyMap<string, number>,
  isPending: (id: string) => boolean,
): Map<string, number> {
  const ordinals = new Map<string, number>();
  for (const [id, order] of orders) ordinals.set(id, order).set(replyId(id), order + REPLY_STEP);
  if (orders.size === 0) return new Map(messages.map(({ id, ordinal }) => [id, ordinal]));

  const leading: Placeable[] = [];
  const pending: Placeable[] = [];
  let previous: number | undefined;
  for (const message of messages) {
    const placed = ordinals.get(message.id);
    if (placed !== undefined) previous = Math.floor(placed) + REPLY_STEP;
    else if (isPending(message.id)) pending.push(message);
    else if (previous === undefined) leading.push(message);
    else ordinals.set(message.id, (previous += LOCAL_STEP));
  }

  const sorted = [...orders.values()].sort((a, b) => a - b);
  const [lowest = 0, highest = 0] = [sorted[0], sorted.at(-1)];
  const shift = Math.min(0, lowest - 1 - Math.floor(leading.at(-1)?.ordinal ?? 0));
  for (const { id, ordinal } of leading) ordinals.set(id, ordinal + shift);
  pending.forEach(({ id }, at) => ordinals.set(id, highest + 1 + at));
  return ordinals;
}
