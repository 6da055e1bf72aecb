import type { DatabaseSync } from 'node:sqlite';
import { replyId } from '../../src/app/storage/records.ts';
import { storedRow, type Device } from './devices.ts';
import { textOf, type Violation } from './violation.ts';
import type { Stage } from './seat.ts';

/** One task as either side holds it. */
interface Turn {
  readonly id: string;
  readonly text: string;
  readonly ending: string;
  readonly reply: string;
}

function turnOfGateway({ request_id: id, text, events = [] }: any): Turn {
  const last = events.at(-1);
  const deltas = events.flatMap((event: any) => (event.type === 'delta' ? event.text : []));
  const ending = last?.type === 'error' ? last.code : (last?.type ?? 'none');
  return { id, text, ending, reply: last?.text ?? deltas.join('') };
}

function turnsOfDevice(stored: DatabaseSync, conversationId: string): Turn[] {
  const messages: any[] = stored
    .prepare('SELECT * FROM messages WHERE conversation_id = ? ORDER BY ordinal')
    .all(conversationId);
  return messages
    .filter(({ role, server_order }) => role === 'user' && server_order !== null)
    .map(({ id, text, outcome, parts }) => {
      const reply = messages.find((each) => each.id === replyId(id));
      if (reply) return { id, text, ending: 'end', reply: reply.text };
      const { kind = 'none', code = kind } = JSON.parse(outcome) ?? {};
      return { id, text, ending: kind === 'stopped' ? 'cancelled' : code, reply: textOf(parts) };
    });
}

/** Where a device's copy of one conversation differs from the gateway's. */
export async function disagreements(
  id: string,
  device: Device,
  { gateway, agent }: Stage,
): Promise<Violation[]> {
  const row = (await gateway.rows()).get(id);
  // A device keeps whatever the gateway does not list.
  if (!row) return [];
  const copy = await storedRow(device, id);
  const differ = (what: string, here: unknown, there: unknown): Violation[] => {
    const [mine, theirs] = [JSON.stringify(here), JSON.stringify(there)];
    const report = `${id}: the ${device.kind} has ${what} ${mine}, and the gateway ${theirs}`;
    return mine === theirs ? [] : [['diverged', report]];
  };
  const turns = await device.read((stored) => turnsOfDevice(stored, id));
  if (row.deleted || !copy || copy.deleted || copy.gone) {
    const ran = turns.filter(({ ending }) => ending !== 'conversation_deleted');
    return [
      ...differ('deleted', !copy || Boolean(copy.deleted || copy.gone), Boolean(row.deleted)),
      ...differ('messages', ran, []),
    ];
  }
  // Of a task that a restore has undone, a device may keep more than the gateway.
  const comparable = ({ text }: Turn) => !agent.tasks.get(text)?.rolledBack;
  const mine = turns.filter(comparable);
  const theirs = (await gateway.tasks(id)).map(turnOfGateway).filter(comparable);
  const places = [...Array(Math.max(mine.length, theirs.length)).keys()];
  return [
    ...differ('the title', copy.title, row.title),
    ...differ('pinned', Boolean(copy.pinned), row.pinned),
    ...differ('archived', Boolean(copy.archived), row.archived),
    ...differ('unread', Boolean(copy.unread), row.result_rev > row.read_rev),
    ...places.flatMap((at) => differ(`as task ${at + 1}`, mine[at], theirs[at])).slice(0, 1),
  ];
}

/** The changes that an app had stored, and that the gateway does not show. */
export async function lostEdits({ gateway, conversations }: Stage): Promise<Violation[]> {
  const rows = await gateway.rows();
  return conversations.flatMap((conversation) => {
    const { id, deletedOn } = conversation;
    const row = rows.get(id);
    if (!row) return [];
    if (row.deleted) return deletedOn ? [] : [['lost', `${id} was deleted, which nobody meant`]];
    return (['title', 'pinned', 'archived', 'deleted'] as const).flatMap((field): Violation[] => {
      const wanted = conversation.mayEndAs(field);
      if (!wanted || wanted.includes(row[field])) return [];
      return [['lost', `${id} has ${field}=${row[field]}, and not ${wanted.join(' or ')}`]];
    });
  });
}
