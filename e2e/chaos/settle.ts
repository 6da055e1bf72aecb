import { setTimeout } from 'node:timers/promises';
import type { Phone } from '../support/phone.ts';
import { disagreements } from './agreement.ts';
import type { Violation } from './violation.ts';
import type { Seat, Stage } from './seat.ts';

/** Longer than the app's slowest retry, which on the rig takes real time. */
const STALL_MS = 35_000;
const SETTLE_MS = 90_000;
const QUIET_MS = 2000;

const BUSY = `
  SELECT id, deleted OR gone AS hidden, count(*) AS count FROM conversations JOIN (
    SELECT conversation_id AS id FROM pending_tasks
    UNION ALL SELECT id FROM conversations JOIN sessions USING (session_id)
      WHERE run IS NOT NULL OR needs_sync OR stop IS NOT NULL
    UNION ALL SELECT id FROM conversations
      WHERE owes_delete OR (deleted AND erased IS NOT 1) OR (outbox NOT NULL AND listed NOT NULL)
  ) USING (id) GROUP BY id`;

/**
 * Looks until nothing has remained for `quietMs`, and otherwise says what does. It gives up when
 * the answer has stopped changing, so that a broken app fails in good time.
 */
async function untilNothingRemains<T>(
  look: () => Promise<T[]>,
  { quietMs = 0, stallMs = STALL_MS } = {},
): Promise<T[]> {
  const began = Date.now();
  let last = { answer: '', since: began };
  for (; ; await setTimeout(100)) {
    const left = await look();
    const [answer, now] = [JSON.stringify(left), Date.now()];
    if (answer !== last.answer) last = { answer, since: now };
    if (now - last.since >= (left.length ? stallMs : quietMs) || now - began > SETTLE_MS)
      return left;
  }
}

/** Presses any Retry and answers any ask on one device, and returns what is still unfinished. */
async function nudge({ device, user }: Seat): Promise<object[]> {
  const busy = await device.read((stored) => stored.prepare(BUSY).all());
  for (const { id, hidden } of busy) {
    if (hidden) continue;
    await user.answer(String(id));
    await user.retry();
  }
  if (busy.length > 0) await device.skip(4000);
  return busy;
}

/** Opens every conversation, since a device need not hold one that it has never shown. */
async function lookThrough(seat: Seat, stage: Stage): Promise<Violation[]> {
  const { device, user } = seat;
  const violations: Violation[] = [];
  for (const { id } of stage.conversations) {
    let opened = false;
    const look = async () => {
      if (!opened && (await user.knows(id))) opened = Boolean(await user.visit(id));
      const found = stage.protocol === 'task' ? await disagreements(id, device, stage) : [];
      if (found.length > 0) await Promise.all([nudge(seat), device.skip(4000)]);
      return found;
    };
    // One disagreement has cost a whole wait, and has failed the campaign already.
    const stallMs = violations.length ? QUIET_MS : STALL_MS;
    violations.push(...(await untilNothingRemains(look, { stallMs })));
    const { arriving, stopButton } = device.app;
    await arriving
      .or(stopButton)
      .first()
      .waitFor({ state: 'hidden', timeout: violations.length ? 500 : 5000 })
      .catch(() => violations.push(['stuck', `a spinner in ${id} on the ${device.kind}`]));
  }
  return violations;
}

/** One empty look is not enough: a socket reopens just after a return to the app, and journals again. */
async function leftOnPhone(phone: Phone): Promise<Violation[]> {
  await phone.background();
  await phone.foreground();
  const look = async () =>
    [
      (await phone.host.journalHead()) && 'a journal entry',
      phone.host.service && 'the service',
      phone.host.wakeLock && 'the wake lock',
    ].filter(Boolean);
  const remaining = await untilNothingRemains(look, { quietMs: QUIET_MS });
  await phone.host.audit();
  return [...remaining, ...phone.host.bugs].map((what) => ['stuck', `left: ${what}`]);
}

/** Ends the faults, lets every device come to rest, and reports what does not. */
export async function settle(seats: readonly Seat[], stage: Stage): Promise<Violation[]> {
  for (const seat of seats) await seat.heal();
  const busy = await untilNothingRemains(async () => (await Promise.all(seats.map(nudge))).flat());
  const found = await Promise.all(
    seats.map(async (seat) => [
      ...(await lookThrough(seat, stage)),
      ...(seat.device.phone ? await leftOnPhone(seat.device.phone) : []),
    ]),
  );
  return [...busy.map(({ id }: any): Violation => ['stuck', `work in ${id}`]), ...found.flat()];
}
