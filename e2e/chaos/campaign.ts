import type { Browser } from '@playwright/test';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { Access } from '../../gateway/store/access.ts';
import { Database } from '../../gateway/store/database.ts';
import { serveAcp } from '../support/acp-server.ts';
import { MESSAGE, SEND_FRAME, type Fault } from '../support/faults.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import * as devices from './devices.ts';
import { judge, type Violation } from './oracle.ts';
import { Random } from './random.ts';
import { ChaosAgent } from './tasks.ts';
import { User } from './user.ts';

export interface Plan {
  readonly seed: number;
  /** How many messages must leave the composer. */
  readonly tasks: number;
  readonly device: 'rig' | 'browser';
  readonly protocol: 'task' | 'session';
  /** Another web build for the rig, with a planted bug. */
  readonly web?: string;
}

const SETTLE_MS = 90_000;
const REST_MS = 30_000;
const QUIET_MS = 2000;
const NOT_A_FRAME = /^(?!FRAME)/;

/** What a proxy or a tunnel says when its back end is away. */
function bareStatus(random: Random): Fault {
  const bodies = ['', '<h1>Offline</h1>', { error: 'not found' }, { message: 'no Route matched' }];
  return { kind: 'status', status: random.pick([403, 404, 410]), body: random.pick(bodies) };
}

/**
 * Waits until nothing remains, and otherwise says what does. One empty look is not enough: the
 * socket reopens just after a return to the app, and journals again.
 */
async function atRest<T>(remains: () => Promise<T[]>): Promise<T[]> {
  const began = Date.now();
  for (let quietSince = began; ; await setTimeout(100)) {
    const left = await remains();
    if (left.length > 0) quietSince = Date.now();
    if (Date.now() - quietSince > QUIET_MS || quietSince - began > REST_MS) return left;
  }
}

/** Runs one device on one protocol through a schedule of actions and faults, and then judges it. */
export async function campaign(chromium: Browser, plan: Plan) {
  const name = `${plan.seed} ${plan.device} ${plan.protocol}`;
  const random = new Random(name);
  const agent = new ChaosAgent(name);
  const violations: Violation[] = [];
  const schedule: string[] = [];
  const gatewayKills: number[] = [];
  let faults = 0;
  let revoked = false;

  await using agentKind = await serveAcp(agent);
  await using gateway = await GatewayProcess.start([
    '--acp',
    agentKind.command,
    '--log-level',
    'warn',
  ]);
  await using network = await FaultyProxy.start(() => gateway.url);
  await using context = await chromium.newContext();
  await using device = await devices[plan.device](context, random, violations, plan.web);
  const user = new User(device, agent, random);
  const { phone } = device;
  const withAccess = <T>(work: (access: Access) => T): T => {
    const db = new Database(gateway.data);
    try {
      return work(new Access(db));
    } finally {
      db.close();
    }
  };
  const withStored = async <T>(work: (stored: DatabaseSync) => T): Promise<T> => {
    await device.exportDatabase(join(gateway.data, 'app.db'));
    using stored = new DatabaseSync(join(gateway.data, 'app.db'));
    return work(stored);
  };
  await device.pair(network.url, gateway.code);
  if (plan.protocol === 'session') await device.app.share();

  const once = (fault: Fault, on?: RegExp) => async () =>
    network.inject(fault, { on, times: 1 + random.below(2) });
  const FAULTS: Record<string, () => Promise<unknown>> = {
    ...device.faults,
    cut: async () => network.cut(),
    reset: () => once({ kind: 'reset', after: random.below(5) })(),
    mute: async () => network.strike({ kind: 'mute' }),
    slow: once({ kind: 'slow', ms: 40 }),
    split: () => once({ kind: 'split', bytes: 1 + random.below(9) })(),
    loseAnswer: once({ kind: 'lose-answer' }, plan.protocol === 'task' ? MESSAGE : SEND_FRAME),
    status: () =>
      once(
        {
          kind: 'status',
          status: random.pick([429, 500, 502, 503, 504]),
          body: {},
          headers: { 'retry-after': '2' },
        },
        NOT_A_FRAME,
      )(),
    bareStatus: () => once(bareStatus(random), NOT_A_FRAME)(),
    async tunnelDown() {
      network.inject(bareStatus(random), { on: NOT_A_FRAME });
      network.cut();
    },
    networkDown: async () => [network.down(), await device.setOnline(false)],
    failWrites: () => device.failWrites(true),
    async killGateway() {
      gatewayKills.push(Date.now());
      await gateway.restart();
    },
    async revoke() {
      revoked = true;
      withAccess((access) => access.devices().forEach(({ id }) => access.revoke(id)));
    },
  };
  const fault = async (which = random.pick(Object.keys(FAULTS))) => {
    faults++;
    schedule.push(`  fault: ${which}`);
    await FAULTS[which]();
  };

  const heal = async () => {
    network.heal();
    await device.wake();
    await Promise.all([device.heal(), device.failWrites(false), device.setOnline(true)]);
    if (!revoked) return;
    revoked = false;
    await user.visit();
    // A restart also forgets how many pairings were tried, which a real user would wait out.
    if (network.requests(/^POST \/pair/).length % 9 === 0) await fault('killGateway');
    await device.pair(
      network.url,
      withAccess((access) => access.newCode('owner')),
    );
  };

  /** Presses a button on a notification, if there is one. */
  const press = async () => {
    const ask = phone?.host.notices.findLast(({ kind }) => kind === 'Ask');
    const asking = agent.tasks.get(/task-\d+/.exec(ask?.question)?.[0] ?? '');
    if (ask?.allow && asking && !asking.received && !asking.answers.length) {
      asking.answers.push('allow');
      await phone!.press(ask.allow);
      return `allow ${asking.text}`;
    }
    const action = phone?.host.service?.stop;
    if (!action || random.below(3) > 0) return undefined;
    const ids = JSON.parse(action).entries.map(
      ({ stream, executionId }: any) => executionId ?? stream,
    );
    const texts = phone.plugins.database
      .prepare('SELECT id, text FROM messages')
      .all()
      .flatMap(({ id, text }) => (ids.includes(id) ? String(text) : []));
    await phone.press(action);
    // Only the journal holds it, and this campaign tears journals.
    for (const text of texts) agent.tasks.get(text)!.stop ??= 'unsure';
    return `stop ${texts}`;
  };

  const ACTIONS = {
    send: () => user.send(),
    sendInto: () =>
      user.send(() => fault(random.pick(['kill', 'cut', 'loseAnswer', 'killGateway']))),
    stop: () => user.stop(),
    answer: () => user.answer(),
    withdraw: () => user.withdraw(),
    runAgain: () => user.runAgain(),
    retry: () => user.visit().then(() => user.retry()),
    // With follow-ups queued, another control slides under the finger.
    async pileUp() {
      const conversation = await user.visit();
      const held = network.inject({ kind: 'hold', after: 3 }, { on: MESSAGE });
      for (let count = 0; count < 3; count++) await user.send(undefined, conversation);
      const done = await (random.below(2) ? user.withdraw(conversation) : user.stop(conversation));
      held.lift();
      return done;
    },
    press,
    fault: () => fault(),
    heal,
    wait: () => setTimeout(60).then(() => device.skip(random.pick([1000, 3000, 50_000]))),
    // The pattern of the field reports: act offline, then die.
    async ambush() {
      const { conversation } = agent.tasks.get(await user.send())!;
      await fault(random.pick(['networkDown', 'tunnelDown']));
      const done = (await user.answer(conversation)) ?? (await user.stop(conversation));
      await fault(random.pick(phone ? ['kill', 'tearJournal'] : ['kill']));
      await device.wake();
      // During the recovery.
      await fault();
      return done;
    },
  };
  const left = () => [...agent.tasks.values()].filter((task) => task.left).length;
  while (left() < plan.tasks) {
    const action = random.weighted({
      send: 30,
      sendInto: 1,
      stop: 4,
      answer: 8,
      withdraw: 2,
      runAgain: 3,
      retry: 4,
      pileUp: 1,
      press: 5,
      fault: 20,
      heal: 9,
      wait: 10,
      ambush: 1,
    });
    schedule.push(action);
    const at = schedule.length - 1;
    const done = await ACTIONS[action]().catch(async (cause) => {
      const screen = await device.app.page.locator('body').innerText().catch(String);
      throw new Error(
        [`Seed ${name} got stuck:`, ...schedule, device.app.page.url(), screen].join('\n'),
        { cause },
      );
    });
    schedule[at] += ` ${done ?? ''}`;
  }

  await heal();
  const leftOver = async (): Promise<string[]> => {
    const busy = await withStored((stored) =>
      stored
        .prepare(
          'SELECT conversation_id AS id FROM pending_tasks UNION SELECT id FROM conversations JOIN sessions USING (session_id) WHERE run IS NOT NULL OR needs_sync OR stop IS NOT NULL',
        )
        .all(),
    );
    return busy.map(({ id }) => String(id));
  };
  for (const began = Date.now(); Date.now() - began < SETTLE_MS; await setTimeout(100)) {
    const busy = await leftOver();
    if (busy.length === 0) break;
    for (const id of busy) {
      await user.answer(id);
      await user.retry();
    }
    await device.skip(4000);
  }

  for (const id of user.conversations) {
    await user.visit(id);
    const { arriving, stopButton } = device.app;
    await arriving
      .or(stopButton)
      .first()
      .waitFor({ state: 'hidden', timeout: 5000 })
      .catch(() => violations.push(['stuck', `a spinner in ${id}`]));
  }
  if (phone) {
    await phone.background();
    await phone.foreground();
    const remains = async () => {
      const head = await phone.host.journalHead();
      return [
        phone.host.service && 'the service',
        phone.host.wakeLock && 'the wake lock',
        head && 'a journal entry',
      ].filter(Boolean);
    };
    const remaining = await atRest(remains);
    await phone.host.audit();
    for (const what of [...remaining, ...phone.host.bugs])
      violations.push(['stuck', `left: ${what}`]);
  }
  const verdict = await withStored((stored) =>
    judge({ agent, stored, gatewayKills, notices: phone?.host.notices ?? [] }),
  );
  return {
    ...verdict,
    name,
    schedule,
    faults,
    doubleTaps: user.doubleTaps,
    tasks: left(),
    violations: [...violations, ...verdict.violations],
    wire: network.describe(),
  };
}
