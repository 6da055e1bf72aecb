import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { replyId } from '../../src/app/storage/records.ts';
import { textOf as replyTextOf } from '../../src/app/tasks/reply/reply.ts';
import { textOf, type Violation } from '../chaos/violation.ts';
import type { Chat, Errand, Stage } from './stage.ts';
import type { Device } from './world/device.ts';

/** A message and what became of it, in the same words for a device and for the gateway. */
interface Turn {
  readonly id: string;
  readonly text: string;
  readonly ending: string;
  readonly reply: string;
}

function turnsOnDevice(
  device: Device,
  { id }: Chat,
): (Turn & { placed: boolean; withdrawn?: boolean })[] {
  const messages = device.all(
    'SELECT * FROM messages WHERE conversation_id = ? ORDER BY ordinal',
    id,
  );
  return messages
    .filter(({ role }) => role === 'user')
    .map(({ id, text, outcome, parts, server_order, steered_into }) => {
      const known = { id, text, placed: server_order !== null };
      const reply = messages.find((each) => each.id === replyId(id));
      if (reply || steered_into) return { ...known, ending: 'end', reply: reply?.text ?? '' };
      const { kind = 'none', code = kind, withdrawn } = JSON.parse(outcome) ?? {};
      return {
        ...known,
        withdrawn,
        ending: kind === 'stopped' ? 'cancelled' : code,
        reply: textOf(parts),
      };
    });
}

function turnsOnGateway(stage: Stage, { id }: Chat): Turn[] {
  const sql = `SELECT request_id AS id, text ->> '$' AS text, coalesce(ending ->> 'code', ending ->> 'type', 'none') AS ending,
    coalesce(ending ->> 'text', '') AS reply FROM tasks
    WHERE conversation_id = (SELECT id FROM conversations WHERE key = ?) ORDER BY position`;
  return stage.ask(sql, id);
}

/** Checks each reply while it is on screen, since its final text would later hide a wrong piece. */
export function watchScreens({ world, devices, errands, agent }: Stage): void {
  for (const device of devices) {
    device.onWork = ({ tasks }) => {
      for (const { requestId, draft, ending } of tasks.values()) {
        const shown = replyTextOf(draft);
        if (shown && !agent.deliveries.some(({ reply }) => reply.startsWith(shown)))
          device.breaches.push(`showed "${shown}", which begins no reply`);
        const errand =
          ending?.kind === 'stopped' && errands.find((each) => each.requestId === requestId);
        if (errand) errand.stoppedAt ??= world.now;
      }
    };
  }
}

/** Compares what the devices and the gateway have stored with the agent's log and the users' notes. */
export function judge(stage: Stage): Violation[] {
  const { world, devices, errands, chats } = stage;
  return [
    ...world.errors.map((error): Violation => ['stuck', error]),
    ...devices.flatMap(({ name, breaches }) =>
      breaches.map((what): Violation => ['lost', `the ${name} ${what}`]),
    ),
    ...devices.flatMap((device) =>
      device
        .all('SELECT * FROM pending_tasks')
        .map((row): Violation => [
          'stuck',
          `${row.text || row.request_id} is still pending on the ${device.name}`,
        ]),
    ),
    ...errands.flatMap((errand) =>
      [...judgeErrand(stage, errand)].map(([kind, what]): Violation => [
        kind,
        `${errand.text} ${what}`,
      ]),
    ),
    ...chats.flatMap((chat) =>
      [...judgeChat(stage, chat)].map(([kind, what]): Violation => [kind, `${chat.id} ${what}`]),
    ),
    ...judgeUndos(stage),
  ];
}

function* judgeErrand(stage: Stage, errand: Errand): Generator<Violation> {
  const { text, conversation, device, requestId, wanted, answers } = errand;
  const runs = stage.agent.deliveries.filter((each) => each.text === text);
  // A restored gateway has forgotten what came after its backup, which may then run once more.
  if (runs.length > wanted * (1 + conversation.rollbacks))
    yield ['run_twice', `ran ${runs.length} times`];
  for (const { state, asking, answer } of runs) {
    if (state === 'running')
      yield ['stuck', asking ? 'never got its answer' : 'never got its Stop'];
    if (answer && !answers.includes(answer))
      yield ['lost', `got the answer ${answer}, which nobody gave`];
  }
  if (
    wanted === 1 &&
    !conversation.rollbacks &&
    runs.some(({ at }) => at > (errand.stoppedAt ?? Infinity))
  )
    yield ['stuck', 'began after its Stop was confirmed'];
  const turns = turnsOnDevice(device, conversation).filter((each) => each.text === text);
  if (turns.length > wanted) yield ['duplicated', 'is stored twice'];
  if (conversation.deletion) return;
  if (!turns.some(({ id }) => id === requestId) && requestId) yield ['lost', 'is not stored'];

  for (const { id, ending, reply, withdrawn } of turns) {
    if (!runs.some((run) => run.reply.startsWith(reply)) && reply)
      yield ['duplicated', `keeps "${reply}", which the agent did not say`];
    const isWhole = runs.some(
      (run) => (run.state === 'finished' || run.state === 'steered') && run.reply === reply,
    );
    if (ending === 'end' && !isWhole) yield ['lost', `has the reply "${reply}", which is no run's`];
    if (ending === 'cancelled' && !stage.stops.has(id) && !wasRepeated(stage, conversation, id))
      yield ['lost', 'was stopped, which nobody meant'];
    if (ending === 'abandoned') yield ['stuck', 'had its Stop dropped'];
    if (conversation.rollbacks) continue;
    if (
      !['end', 'cancelled', 'agent_failed', 'interrupted', 'skipped', 'abandoned'].includes(ending)
    )
      yield ['lost', `ends as ${ending}`];
    if ((withdrawn || ending === 'skipped') && wanted === 1 && runs.length > 0)
      yield ['run_twice', 'ran, and is shown as never run'];
  }
}

/** Whether a restored gateway had a task to run again whose result a device already holds. */
function wasRepeated({ devices }: Stage, chat: Chat, requestId: string): boolean {
  const copies = devices.flatMap((device) => turnsOnDevice(device, chat));
  const isResult = ({ id, ending }: Turn) =>
    id === requestId && !['none', 'cancelled'].includes(ending);
  return chat.rollbacks > 0 && copies.some(isResult);
}

function* judgeChat(stage: Stage, chat: Chat): Generator<Violation> {
  const [row] = stage.ask('SELECT title, deleted FROM conversations WHERE key = ?', chat.id);
  if (row?.deleted && !chat.deletion) yield ['lost', 'was deleted, which nobody meant'];
  if (chat.rollbacks === 0) {
    if (chat.deletion === 'stored' && !row?.deleted) yield ['lost', 'was not deleted'];
    const titles = [...chat.titles.values()].flat();
    if (chat.renamed && row && !row.deleted && !titles.includes(row.title))
      yield ['lost', `is called ${row.title}, and not ${titles.join(' or ')}`];
    yield* judgeOrder(stage, chat);
  }
  if (!row) return;

  const theirs = row.deleted ? [] : turnsOnGateway(stage, chat);
  for (const device of stage.devices) {
    const [copy] = device.all(
      'SELECT title, deleted OR gone AS gone FROM conversations WHERE id = ?',
      chat.id,
    );
    const gone = !copy || Boolean(copy.gone);
    // A device that has erased a conversation does not take it back from a restored gateway.
    if (gone && chat.rollbacks && chat.deletion) continue;
    if (gone !== Boolean(row.deleted))
      yield ['diverged', `is ${gone ? 'gone' : 'not gone'} on the ${device.name}`];
    if (gone) continue;
    if (copy.title !== row.title)
      yield ['diverged', `is called ${copy.title} on the ${device.name}`];
    const mine = turnsOnDevice(device, chat).filter(({ placed }) => placed);
    // Of what a restore has undone, a device keeps more than the gateway.
    const describe = (turns: Turn[]) =>
      turns.map(({ id, text, ending, reply }) =>
        chat.rollbacks ? id : `${text} ${ending} "${reply}"`,
      );
    const [here, there] = [describe(mine), describe(theirs)];
    const differs = chat.rollbacks
      ? there.some((id) => !here.includes(id))
      : `${here}` !== `${there}`;
    if (differs)
      yield ['diverged', `has [${here}] on the ${device.name}, and [${there}] on the gateway`];
  }
}

/** What one device sent to one conversation runs in that order, unless it steers or is run again. */
function* judgeOrder({ errands, devices, agent }: Stage, chat: Chat): Generator<Violation> {
  for (const device of devices) {
    const sent = errands
      .filter(
        (each) =>
          each.conversation === chat && each.device === device && !each.steer && each.wanted === 1,
      )
      .map(({ text }) => text);
    const ran = [...new Set(agent.deliveries.map(({ text }) => text))].filter((text) =>
      sent.includes(text),
    );
    if (`${ran}` !== `${sent.filter((text) => ran.includes(text))}`)
      yield ['lost', `ran out of order: ${ran}`];
  }
}

/** A task's file is gone if and only if an undo says that it has deleted it. */
function judgeUndos(stage: Stage): Violation[] {
  if (!stage.agent.editsFiles) return [];
  const undone = stage
    .ask(`SELECT value ->> 'path' AS path FROM undos, json_each(undo, '$.files')`)
    .map(({ path }) => path);
  return stage.errands.flatMap(({ text, wanted }): Violation[] => {
    // A deletion erases the undos of its conversation, and those may have taken other tasks' files.
    if (
      wanted > 1 ||
      !stage.agent.deliveries.some((each) => each.text === text && each.state !== 'steered')
    )
      return [];
    const [times, exists] = [
      undone.filter((path) => path === text).length,
      existsSync(join(stage.folder, text)),
    ];
    if (times > 1) return [['run_twice', `${text} was undone ${times} times`]];
    if (times === 1 && exists)
      return [['lost', `${text} is said to be undone, and its file is there`]];
    return times === 0 && !exists && !stage.chats.some(({ deletion }) => deletion)
      ? [['lost', `${text} lost its file to no undo`]]
      : [];
  });
}
