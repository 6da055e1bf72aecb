import { Command, Option } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { launchChromium } from '../support/chromium.ts';
import { campaign, type Plan } from './campaign.ts';
import { KINDS } from './violation.ts';
import { APP_BUGS, buildWithBug } from './planted-bugs.ts';

/** The share of the tasks that is for the session protocol, on which each device is alone. */
const SESSION_SHARE = 1 / 3;

const { seed, tasks, device, protocol, plant } = new Command('npm run chaos --')
  .option('--seed <number>', 'chooses the actions and faults', Number, 1)
  .option('--tasks <number>', 'shared between the devices and protocols', Number, 200)
  .addOption(new Option('--device <one>', 'only this one').choices(['rig', 'browser']))
  .addOption(new Option('--protocol <one>', 'only this one').choices(['task', 'session']))
  .addOption(
    new Option('--plant <bug>', 'gives the rig an app with this bug')
      .choices(Object.keys(APP_BUGS))
      .implies({ protocol: 'task' }),
  )
  .parse()
  .opts();

const web = plant && buildWithBug(plant);
const devices: Plan['devices'] = device ? [device] : ['rig', 'browser'];
const share = protocol ? Number(protocol === 'session') : SESSION_SHARE;
const alone = Math.round((tasks * share) / devices.length);
/** Lanes run side by side, and each runs its plans in turn. */
const lanes: Plan[][] = [
  [{ seed, web, devices, protocol: 'task', tasks: tasks - alone * devices.length }],
  devices.map((each) => ({ seed, web, devices: [each], protocol: 'session', tasks: alone })),
];

await using chromium = await launchChromium();
const results: Awaited<ReturnType<typeof campaign>>[] = [];
await Promise.all(
  lanes.map(async (plans) => {
    for (const plan of plans) if (plan.tasks > 0) results.push(await campaign(chromium, plan));
  }),
);

for (const { name, violations, schedule, wire } of results.filter(
  ({ violations }) => violations.length,
)) {
  const log = `test-results/chaos ${name}.log`;
  mkdirSync('test-results', { recursive: true });
  writeFileSync(log, wire.join('\n'));
  console.log(
    [
      `== Seed ${name}: the schedule ==`,
      ...schedule,
      `== Violations (traffic in ${log}) ==`,
      ...new Set(violations.map((each) => each.join(': '))),
    ].join('\n'),
  );
}
const sum = (
  key: 'tasks' | 'faults' | 'interrupted' | 'skipped' | 'erased' | 'restores' | 'rolledBack',
) => results.reduce((total, result) => total + result[key], 0);
const violations = results.flatMap((result) => result.violations);
const counts = KINDS.map(
  (kind) => `${kind}=${violations.filter(([each]) => each === kind).length}`,
);
const tally = (names: string[]) =>
  [...Map.groupBy(names.sort(), String)]
    .map(([name, { length }]) => `${name} ${length}`)
    .join(', ');
console.log(`Tasks interrupted by a killed gateway: ${sum('interrupted')}. Skipped behind a failure: ${sum('skipped')}.
In a deleted conversation: ${sum('erased')}. Undone by ${sum('restores')} restored backups: ${sum('rolledBack')}.
Changes: ${tally(results.flatMap(({ edits }) => edits.map(({ field }) => field)))}.
Woken with no app: ${tally(results.flatMap(({ coldStarts }) => coldStarts))}.
Double taps: ${tally(results.flatMap(({ doubleTaps }) => doubleTaps))}.`);
console.log(`tasks=${sum('tasks')} faults=${sum('faults')} ${counts.join(' ')}`);
process.exitCode = violations.length > 0 ? 1 : 0;
