import { FAULTS } from './faults.ts';
import { Dice } from './world/dice.ts';

/** A world holds up to this many tasks. A longer run is many worlds, each with a seed of its own. */
export const TASKS_IN_A_WORLD = 20;

const ACTIONS = {
  send: 30,
  steer: 5,
  stop: 10,
  answer: 10,
  retry: 3,
  runAgain: 4,
  undo: 0,
  rename: 4,
  delete: 2,
  look: 5,
};

/**
 * Faults that fall at random seldom hit the moment that matters, so some come in these short scenes.
 * `fault` is any of the world's own, and `other` goes on at the other device.
 */
const SCENES = [
  'lateMessage send stop',
  'proxyOnStop send stop',
  'lateAnswer answer other answer',
  'offline answer killDevice',
  'fault send stop killDevice',
  'fault send other delete',
  'send look look killDevice',
  'fault rename other rename',
].map((scene) => scene.split(' '));
const RESTORE_SCENE = ['backUpOrRestore', 'send', 'backUpOrRestore'];
const UNDO_SCENES = [
  ['doubleUndo', 'undo'],
  ['killGatewayAtAWrite', 'undo'],
];

/** One thing that happens. It draws its details from its own dice, so it can stand without the others. */
export interface Step {
  readonly number: number;
  readonly at: number;
  readonly device: number;
  readonly what: string;
}

export interface Schedule {
  readonly seed: string;
  /** The agent works in a git repository, so its tasks can be undone. That is far slower. */
  readonly editsFiles: boolean;
  readonly steps: readonly Step[];
}

export const isTask = ({ what }: Step): boolean => what === 'send' || what === 'steer';
export const isFault = ({ what }: Step): boolean => what in FAULTS;

/** Each world leaves out about half of the faults, so that the rest meet each other far more often. */
export function drawSchedule(runSeed: string, world: number, tasks: number): Schedule {
  const seed = `${runSeed}.${world}`;
  const dice = new Dice(`${seed} schedule`);
  const editsFiles = world % 25 === 4;
  const faults = Object.fromEntries(
    Object.keys(FAULTS).map((name) => [name, dice.chance(0.5) ? dice.span(1, 8) : 0]),
  );
  // A restore relies on the gateway's clock, and a backup does not hold the agent's folder.
  if (faults['moveGatewayClock'] || editsFiles) faults['backUpOrRestore'] = 0;
  const actions = Object.fromEntries(
    Object.entries({ ...ACTIONS, undo: editsFiles ? 15 : 0 }).map(([name, weight]) => [
      name,
      weight * dice.span(1, 4),
    ]),
  );
  const [faultShare, longestPause] = [
    dice.span(5, 40) / 100,
    editsFiles ? 120_000 : dice.span(2000, 40_000),
  ];
  const scenes = [
    ...SCENES.filter(() => dice.chance(0.5)),
    ...(editsFiles ? UNDO_SCENES : []),
    ...(faults['backUpOrRestore'] ? [RESTORE_SCENE] : []),
  ];
  const sceneShare = editsFiles ? 0.4 : dice.span(5, 40) / 100;
  const fault = () => dice.weighted({ ...faults, reset: faults['reset'] + 0.01 });
  const steps: Step[] = [];
  let [at, device] = [0, 0];
  while (steps.filter(isTask).length < tasks) {
    at += dice.span(20, longestPause);
    // A person stays at one device for a while.
    if (dice.chance(0.15)) device = 1 - device;
    const single = dice.chance(faultShare) ? 'fault' : dice.weighted(actions);
    for (const [place, what] of (
      (dice.chance(sceneShare) && dice.pick(scenes)) || [single]
    ).entries()) {
      if (place > 0) at += dice.span(100, 4000);
      if (what === 'other') device = 1 - device;
      else
        steps.push({ number: steps.length, at, device, what: what === 'fault' ? fault() : what });
    }
  }
  return { seed, editsFiles, steps };
}

export function describeSteps({ steps }: Schedule): string[] {
  return steps.map(
    ({ number, at, device, what }) =>
      `${at / 1000} s  ${device ? 'desk' : 'phone'}  ${what} (step ${number})`,
  );
}

/** Drops steps, in ever smaller runs, for as long as the schedule still fails. */
export async function shrink(
  schedule: Schedule,
  fails: (schedule: Schedule) => Promise<boolean>,
): Promise<Schedule> {
  let { steps } = schedule;
  for (let size = Math.ceil(steps.length / 2); size > 0;) {
    const before = steps.length;
    for (let at = steps.length - size; at > -size; at -= size) {
      const fewer = steps.filter((_, index) => index < at || index >= at + size);
      if (fewer.length < steps.length && (await fails({ ...schedule, steps: fewer })))
        steps = fewer;
    }
    size = size > 1 ? Math.ceil(size / 2) : Number(steps.length < before);
  }
  return { ...schedule, steps };
}
