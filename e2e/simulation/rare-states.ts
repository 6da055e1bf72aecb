import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Stage } from './stage.ts';
import type { Delivery } from './world/agent.ts';

/** The states that a run must reach, or else its silence about them proves nothing. */
export const RARE_STATES = [
  'a message arrived twice',
  'a message arrived after its Stop',
  'a message met a deleted conversation',
  'a message steered a turn',
  'a turn did not take a steer',
  'a follow-up was skipped',
  'a stream was resumed part-way',
  'a Stop met a proxy’s 404',
  'a Stop came too late',
  'a double tap',
  'two answers to one ask differed',
  'both devices renamed a conversation',
  'a task was undone',
  'an undo arrived twice',
  'a device died owing a Stop',
  'a device died owing an answer',
  'a device died at a write',
  'a device could not commit',
  'a gateway died at a write',
  'the gateway could not commit',
  'a task was interrupted',
  'a restored gateway had forgotten a task',
];

/** Counts those of the states that show in the traffic, or at a device's death. */
export function watchForRareStates(stage: Stage): void {
  const { world, gateway, devices } = stage;
  const undos = new Set<string>();
  gateway.onCall = ({ path, body = '{}', headers }) => {
    const { request_id: id = '' } = JSON.parse(body);
    if (headers['last-event-id']) world.reach('a stream was resumed part-way');
    if (undos.has(id)) world.reach('an undo arrived twice');
    if (path.endsWith('/undos')) undos.add(id);
    const [known] =
      path === '/message'
        ? stage.ask('SELECT fingerprint, status FROM tasks WHERE request_id = ?', id)
        : [];
    if (known?.fingerprint) world.reach('a message arrived twice');
    else if (known?.status === 'cancelled') world.reach('a message arrived after its Stop');
  };
  for (const device of devices) {
    device.onDeath = () => {
      if (device.all('SELECT 1 FROM pending_tasks WHERE stopped').length)
        world.reach('a device died owing a Stop');
      if (device.all(`SELECT 1 FROM pending_tasks WHERE answers <> '[]'`).length)
        world.reach('a device died owing an answer');
    };
  }
}

const BY_CODE: Record<string, string> = {
  conversation_deleted: 'a message met a deleted conversation',
  skipped: 'a follow-up was skipped',
  interrupted: 'a task was interrupted',
  unknown_task: 'a restored gateway had forgotten a task',
};

/** Counts those that leave a mark in what is stored. */
export function countStoredStates(stage: Stage): void {
  const { world, devices, errands, agent, folder } = stage;
  for (const device of devices) {
    for (const { id, code, late } of device.all(
      `SELECT id, late, outcome ->> 'code' AS code FROM messages`,
    )) {
      if (late) world.reach('a Stop came too late');
      if (BY_CODE[code] && errands.some((each) => each.requestId === id && each.device === device))
        world.reach(BY_CODE[code]);
    }
  }
  const lacksFile = ({ text, state }: Delivery) =>
    state !== 'steered' && !existsSync(join(folder, text));
  if (agent.editsFiles)
    agent.deliveries.filter(lacksFile).forEach(() => world.reach('a task was undone'));
}
