// The simulation's entry, which `main.ts` bundles with the app and the gateway.
import './platform/install.ts';
import { hash } from 'node:crypto';
import { KINDS, type Violation } from '../chaos/violation.ts';
import { PAST_BUGS } from './past-bugs.ts';
import { RARE_STATES } from './rare-states.ts';
import { describeSteps, drawSchedule, isFault, shrink, TASKS_IN_A_WORLD } from './schedule.ts';
import { play } from './story.ts';

export interface Options {
  readonly seed: string;
  readonly tasks: number;
  /** Plays only this one of the seed's worlds. */
  readonly world?: number;
  /** Plays only these of that world's steps. */
  readonly steps?: number[];
  readonly verbose?: boolean;
  /** Goes on after a violation. */
  readonly all?: boolean;
}

/** A shorter run cannot be expected to reach every rare state. */
const TASKS_TO_COVER = 500;

/** Plays each schedule that has once found a bug. Returns whether all was well. */
export async function replayPastBugs(): Promise<boolean> {
  let passed = true;
  for (const [name, schedule] of Object.entries(PAST_BUGS)) {
    const { violations } = await play(schedule);
    console.log(`${name}: ${violations.join('; ') || 'ok'}`);
    passed &&= violations.length === 0;
  }
  return passed;
}

/** Returns whether all was well. */
export async function simulate(options: Options): Promise<boolean> {
  const total = { tasks: 0, faults: 0, trace: '' };
  const violations: Violation[] = [];
  const reached = new Map(RARE_STATES.map((state) => [state, 0]));
  for (let world = options.world ?? 0; total.tasks < options.tasks; world++) {
    const drawn = drawSchedule(
      options.seed,
      world,
      Math.min(options.tasks - total.tasks, TASKS_IN_A_WORLD),
    );
    const schedule = {
      ...drawn,
      steps: drawn.steps.filter(({ number }) => options.steps?.includes(number) ?? true),
    };
    const outcome = await play(schedule, options.verbose);
    total.tasks += outcome.tasks;
    total.faults += schedule.steps.filter(isFault).length;
    total.trace = hash('sha256', total.trace + outcome.trace);
    for (const [state, count] of outcome.reached) reached.set(state, reached.get(state)! + count);
    violations.push(...outcome.violations);

    const [[kind] = []] = outcome.violations;
    if (kind) {
      const hasKind = ({ violations }: typeof outcome) =>
        violations.some(([each]) => each === kind);
      const small = options.steps
        ? schedule
        : await shrink(schedule, async (fewer) => hasKind(await play(fewer)));
      const replay = `--seed ${options.seed} --world ${world} --steps ${small.steps.map(({ number }) => number)}`;
      const left = small === schedule ? outcome : await play(small);
      const lines = [
        `== A violation, after ${total.tasks} tasks: ${replay} ==`,
        ...describeSteps(small),
        ...new Set(left.violations.map((each) => each.join(': '))),
      ];
      console.log(lines.join('\n'));
    }
    if (options.world !== undefined || (kind && !options.all)) break;
  }

  const missed =
    total.tasks >= TASKS_TO_COVER ? RARE_STATES.filter((state) => !reached.get(state)) : [];
  for (const [state, count] of reached)
    console.log(
      `${`${count}`.padStart(7)}  ${state}${missed.includes(state) ? ': NEVER REACHED' : ''}`,
    );
  const counts = KINDS.map(
    (kind) => `${kind}=${violations.filter(([each]) => each === kind).length}`,
  );
  console.log(
    `tasks=${total.tasks} faults=${total.faults} ${counts.join(' ')} trace=${total.trace.slice(0, 16)}`,
  );
  return violations.length === 0 && missed.length === 0;
}
