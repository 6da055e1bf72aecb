import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HostStatus } from '../../src/app/servers/host-status.ts';
import { Servers } from '../../src/app/servers/servers.ts';
import { ConversationHistory } from '../../src/app/tasks/view/conversation-history.ts';
import type { Violation } from '../chaos/violation.ts';
import { FAULTS } from './faults.ts';
import { judge, watchScreens } from './oracle.ts';
import { countStoredStates, watchForRareStates } from './rare-states.ts';
import type { Schedule, Step } from './schedule.ts';
import { Stage } from './stage.ts';
import { User } from './user.ts';
import { Dice } from './world/dice.ts';
import { World } from './world/world.ts';

/** Longer than the latest request, the slowest restart and the longest back-off. */
const CALM_MS = 125_000;
const ROUND_MS = 35_000;
/** The users give up once this many rounds in a row have changed nothing. */
const IDLE_ROUNDS = 5;

export interface Outcome {
  readonly violations: Violation[];
  readonly tasks: number;
  readonly trace: string;
  readonly reached: ReadonlyMap<string, number>;
}

/** Plays a schedule, lets everything come to rest, and judges what is left. */
export async function play(schedule: Schedule, verbose = false): Promise<Outcome> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-simulation-')));
  const world = new World(schedule.seed, verbose);
  const stage = new Stage(world, root, schedule.editsFiles);
  try {
    const violations = await world.play(async () => {
      await stage.open();
      watchForRareStates(stage);
      watchScreens(stage);
      const began = world.now;
      for (const step of schedule.steps) {
        await world.outside.sleep(began + step.at - world.now);
        take(step, stage);
      }
      await world.outside.sleep(2000);
      await settle(stage);
      countStoredStates(stage);
      return judge(stage);
    });
    return {
      violations,
      tasks: stage.errands.length,
      trace: world.trace,
      reached: new Map(world.reached),
    };
  } finally {
    stage.close();
    rmSync(root, { recursive: true, force: true });
  }
}

function take({ number, device: at, what }: Step, stage: Stage): void {
  const [device, dice] = [stage.devices[at], new Dice(`${stage.world.seed} step ${number}`)];
  stage.world.log(device.name, `step ${number}: ${what}`);
  if (what in FAULTS) return FAULTS[what](stage, device, dice);
  if (!device.isUp) return;
  if (device.hidden) device.setHidden(false);
  const user = new User(stage, device, dice);
  void device.process.run(() => {
    if (what === 'send' || what === 'steer') return user.send(`task-${number}`, what === 'steer');
    return what === 'rename' ? user.rename(`名 ${number}`) : user[what as 'stop']();
  });
}

/**
 * With the faults over, the users do what the app asks of them: they sign in, retry and answer. They
 * never repeat a Stop or an answer that an app has stored, so one that was dropped leaves its task running.
 */
async function settle(stage: Stage): Promise<void> {
  const { world, devices, agent } = stage;
  world.log('outside', 'the faults end');
  for (const cure of [...stage.cures]) cure();
  await world.outside.sleep(CALM_MS);
  const progress = () => agent.deliveries.map(({ state, reply }) => state + reply).join();
  for (let idle = 0; idle < IDLE_ROUNDS;) {
    const before = progress();
    await tidy(stage);
    await world.outside.sleep(ROUND_MS);
    const isAtRest =
      agent.deliveries.every(({ state }) => state !== 'running') &&
      devices.every((each) => each.all('SELECT 1 FROM pending_tasks').length === 0);
    if (isAtRest && before === progress()) break;
    idle = before === progress() ? idle + 1 : 0;
  }
  await visitAll(stage, (user, chat) => user.device.get(ConversationHistory).fetchBackTo(chat.id));
  await world.outside.sleep(2000);
}

async function tidy(stage: Stage): Promise<void> {
  const { agent, stops, answered, errands, chats } = stage;
  const unfinished = stage.ask(
    `SELECT request_id AS id, text ->> '$' AS text FROM tasks WHERE status = 'running'`,
  );
  const owed = (text: string, promises: (id: string) => unknown): boolean => {
    const { conversation } = errands.find((each) => each.text === text)!;
    // A restore may have undone what the gateway had confirmed.
    return (
      conversation.rollbacks === 0 &&
      unfinished.some((task) => task.text === text && promises(task.id))
    );
  };
  const isStopped = (text: string) => owed(text, (id) => stops.get(id));
  for (const { text, release } of agent.deliveries)
    if (release && !isStopped(text)) stage.gateway.process.run(release);

  const asking = agent.deliveries.filter(
    ({ state, asking, text }) =>
      state === 'running' && asking && !isStopped(text) && !owed(text, (id) => answered.has(id)),
  );
  const waiting = chats.filter((chat) =>
    asking.some(({ text }) =>
      errands.some((each) => each.text === text && each.conversation === chat),
    ),
  );
  for (const device of stage.devices) {
    const user = new User(stage, device, new Dice(`${stage.world.seed} ${stage.world.now}`));
    await device.process.run(async () => {
      // After a proxy's login page, the app asks for a sign-in.
      const servers = device.get(Servers);
      if (device.get(HostStatus).needsSignIn(servers.all()[0].id))
        await servers.save(servers.all()[0], {});
      const pending = device
        .all('SELECT conversation_id AS id FROM pending_tasks')
        .map(({ id }) => id);
      for (const chat of chats.filter(
        (each) => waiting.includes(each) || pending.includes(each.id),
      )) {
        user.show(chat);
        await device.process.sleep(1500);
        await user.retry(chat);
        if (waiting.includes(chat)) await user.answer(chat);
      }
    });
  }
}

async function visitAll(
  stage: Stage,
  visit: (user: User, chat: Stage['chats'][number]) => Promise<unknown>,
): Promise<void> {
  for (const device of stage.devices) {
    const user = new User(stage, device, device.process.dice);
    await device.process.run(async () => {
      for (const chat of stage.chats) {
        user.show(chat);
        await device.process.sleep(1500);
        await visit(user, chat);
      }
    });
  }
}
