import type { Browser } from '@playwright/test';
import { serveAcp } from '../support/acp-server.ts';
import { Distributor } from '../support/distributor.ts';
import { FaultyProxy, OLDER_GATEWAY } from '../support/faulty-proxy.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { ALONE, TOGETHER } from './actions.ts';
import { lostEdits } from './agreement.ts';
import { DEVICES, type DeviceKind } from './devices.ts';
import { ChaosGateway } from './gateway.ts';
import { judge } from './oracle.ts';
import type { Violation } from './violation.ts';
import { Random } from './random.ts';
import { Seat, type Stage } from './seat.ts';
import { settle } from './settle.ts';
import { ChaosAgent } from './tasks.ts';

export interface Plan {
  readonly seed: number;
  /** How many messages must leave a composer. */
  readonly tasks: number;
  /** Two devices share their conversations, which needs the task protocol. */
  readonly devices: readonly DeviceKind[];
  readonly protocol: Stage['protocol'];
  /** Another web build for the rig, with a planted bug. */
  readonly web?: string;
}

/** In every sixty tasks, the gateway is backed up at one count and restored at a later one. */
const BACKUPS = { every: 60, backUpAt: 12, restoreAt: 16 };

/** Runs a schedule of actions and faults against one gateway, and then judges what is stored. */
export async function campaign(chromium: Browser, plan: Plan) {
  const { protocol } = plan;
  const name = `${plan.seed} ${plan.devices.join('+')} ${protocol}`;
  const agent = new ChaosAgent(name);
  const random = new Random(name);
  const violations: Violation[] = [];

  await using stack = new AsyncDisposableStack();
  const { command } = stack.use(await serveAcp(agent));
  const distributor = stack.use(await Distributor.start());
  const flags = ['--acp', command, '--log-level', 'warn', '--push-origin', distributor.origin];
  const gateway = new ChaosGateway(stack.use(await GatewayProcess.start(flags)));
  const stage: Stage = {
    protocol,
    gateway,
    distributor,
    agent,
    random,
    conversations: [],
    schedule: [],
  };
  const seats: Seat[] = [];
  for (const kind of plan.devices) {
    const options = protocol === 'session' ? OLDER_GATEWAY : {};
    const network = stack.use(await FaultyProxy.start(() => gateway.url, options));
    const context = stack.use(await chromium.newContext({ reducedMotion: 'reduce' }));
    const device = stack.use(await DEVICES[kind](context, random, violations, plan.web));
    seats.push(new Seat(stage, device, network));
  }
  for (const seat of seats) {
    await seat.pair();
    const { device } = seat;
    if (protocol === 'session') {
      await device.share();
    } else if (device.phone) {
      await distributor.install(device.phone);
      await device.phone.turnPushOn();
    }
  }

  const restores = await play(seats, stage, plan.tasks, name);
  violations.push(...(await settle(seats, stage)));
  if (protocol === 'task') violations.push(...(await lostEdits(stage)));
  const verdicts = await Promise.all(seats.map((seat) => judge(seat, stage)));
  const tasks = [...agent.tasks.values()];
  const sum = (counts: number[]) => counts.reduce((total, count) => total + count);
  return {
    name,
    schedule: stage.schedule,
    wire: seats.map(({ device, network }) => `== ${device.kind} ==\n${network.describe()}`),
    violations: [...violations, ...verdicts.flatMap((verdict) => verdict.violations)],
    doubleTaps: seats.flatMap(({ user }) => user.doubleTaps),
    coldStarts: seats.flatMap(({ shade }) => shade?.coldStarts ?? []),
    edits: stage.conversations.flatMap(({ edits }) => edits.filter(({ owed }) => owed)),
    tasks: agent.sent,
    faults: sum(seats.map(({ faults }) => faults)) + restores,
    restores,
    rolledBack: tasks.filter(({ rolledBack }) => rolledBack).length,
    interrupted: sum(verdicts.map(({ interrupted }) => interrupted)),
    skipped: sum(verdicts.map(({ skipped }) => skipped)),
    erased: sum(verdicts.map(({ erased }) => erased)),
  };
}

/** Plays actions until enough messages have left. Returns how many backups it restored. */
async function play(seats: Seat[], stage: Stage, tasks: number, name: string): Promise<number> {
  const { agent, gateway, random, schedule } = stage;
  const actions = seats.length > 1 ? { ...ALONE, ...TOGETHER } : ALONE;
  const weights = Object.fromEntries(Object.entries(actions).map(([key, [each]]) => [key, each]));
  let [backups, restores] = [0, 0];
  while (agent.sent < tasks) {
    const seat = random.pick(seats);
    const action = random.weighted(weights);
    const at = schedule.push(`${seat.device.kind}: ${action}`) - 1;
    const other = seats.find((each) => each !== seat) ?? seat;
    const done = await actions[action][1](seat, stage, other).catch(async (cause) => {
      const screens = await Promise.all(seats.map(screenOf));
      throw new Error([`Seed ${name} got stuck:`, ...schedule, ...screens].join('\n'), { cause });
    });
    schedule[at] += ` ${done ?? ''}`;

    if (stage.protocol === 'session') continue;
    const count = agent.sent - restores * BACKUPS.every;
    if (backups === restores && count >= BACKUPS.backUpAt) {
      schedule.push(`backup ${++backups}`);
      gateway.backUp();
    } else if (count >= BACKUPS.restoreAt) {
      schedule.push(`restore ${++restores}`);
      await restore(stage);
    }
  }
  return restores;
}

function restore({ gateway, agent, conversations }: Stage): Promise<void> {
  return gateway.restore(({ texts, rows }) => {
    for (const conversation of conversations) conversation.rollBackTo(rows.get(conversation.id));
    for (const text of texts) agent.rollBack(text);
  });
}

async function screenOf({ device: { kind, app } }: Seat): Promise<string> {
  const text = await app.page.locator('body').innerText({ timeout: 2000 }).catch(String);
  return `== ${kind}: ${app.page.url()} ==\n${text}`;
}
