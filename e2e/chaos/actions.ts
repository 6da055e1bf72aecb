import { MESSAGE } from '../support/faults.ts';
import type { Seat, Stage } from './seat.ts';

/** Something that happens at one seat. It returns a note for the schedule. */
type Action = (seat: Seat, stage: Stage, other: Seat) => Promise<unknown>;

type Actions = Record<string, [weight: number, action: Action]>;

const OUTAGES = ['networkDown', 'tunnelDown'];
const CHANGES = ['rename', 'pin', 'archive'] as const;

/** What a device does by itself. */
export const ALONE: Actions = {
  send: [30, ({ user }) => user.send()],
  sendInto: [
    1,
    (seat, { random }) =>
      seat.user.send(() => seat.fault(random.pick(['kill', 'cut', 'loseAnswer', 'killGateway']))),
  ],
  stop: [4, ({ user }) => user.stop()],
  answer: [8, ({ user }) => user.answer()],
  withdraw: [2, ({ user }) => user.withdraw()],
  runAgain: [3, ({ user }) => user.runAgain()],
  retry: [4, ({ user }) => user.visit().then(() => user.retry())],
  // With follow-ups queued, another control slides under the finger.
  pileUp: [
    1,
    async ({ user, network }, { random }) => {
      const { id } = await user.visit();
      const held = network.inject({ kind: 'hold', after: 3 }, { on: MESSAGE });
      for (let count = 0; count < 3; count++) await user.send(undefined, id);
      const done = await (random.below(2) ? user.withdraw(id) : user.stop(id));
      held.lift();
      return done;
    },
  ],
  press: [5, async ({ shade }) => shade?.press()],
  pressFromCold: [
    4,
    async (seat, { random }) => {
      if (!seat.shade) return undefined;
      await seat.heal();
      await seat.shade.pocket();
      if (random.below(2)) await seat.fault();
      return seat.shade.pressFromCold();
    },
  ],
  fault: [20, (seat) => seat.fault()],
  heal: [9, (seat) => seat.heal()],
  wait: [10, (seat) => seat.wait()],
  // The pattern of the field reports: act offline, then die.
  ambush: [
    1,
    async (seat, { agent, random }) => {
      const { user, device } = seat;
      const { conversation } = agent.tasks.get(await user.send())!;
      await seat.fault(random.pick(OUTAGES));
      const done = (await user.answer(conversation)) ?? (await user.stop(conversation));
      await seat.fault(random.pick(device.phone ? ['kill', 'tearJournal'] : ['kill']));
      await device.wake();
      // During the recovery.
      await seat.fault();
      return done;
    },
  ],
};

/** What two devices do to the conversations that they share. */
export const TOGETHER: Actions = {
  change: [
    5,
    async ({ user, organizer }, { random }) => {
      const conversation = await user.revisit();
      return conversation && organizer[random.pick(CHANGES)](conversation);
    },
  ],
  // The first try at delivering it fails.
  changeOffline: [
    4,
    async (seat, { random }) => {
      const conversation = await seat.user.revisit();
      if (!conversation) return undefined;
      await seat.fault(random.pick(OUTAGES));
      const done = await seat.organizer.rename(conversation);
      await seat.wait();
      await seat.heal();
      return done;
    },
  ],
  // One changes a conversation in an outage, and the other changes it too before that ends.
  changeBoth: [
    2,
    async (seat, { random }, other) => {
      const conversation = await seat.user.revisit();
      if (!conversation) return undefined;
      await seat.fault(random.pick(OUTAGES));
      const done = [await seat.organizer[random.pick(CHANGES)](conversation)];
      if (await other.user.knows(conversation.id)) {
        await other.user.visit(conversation.id);
        done.push(await other.organizer[random.pick(CHANGES)](conversation));
      }
      await seat.heal();
      return done;
    },
  ],
  // Often the other has just written to the conversation, and its message is still unsent.
  delete: [
    1,
    async ({ user, organizer }, { random }, other) => {
      const conversation = await user.revisit();
      if (!conversation) return undefined;
      if (random.below(2) && (await other.user.knows(conversation.id))) {
        await other.fault(random.pick(OUTAGES));
        await other.user.send(undefined, conversation.id);
      }
      return organizer.delete(conversation);
    },
  ],
};
