import { Command, Option } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { launchChromium } from '../support/chromium.ts';
import { campaign, type Plan } from './campaign.ts';
import { BUGS, buildWithBug } from './planted-bugs.ts';

const { seed, tasks, device, protocol, plant } = new Command('npm run chaos --')
  .option('--seed <number>', 'chooses the actions and faults', Number, 1)
  .option('--tasks <number>', 'shared between the devices and protocols', Number, 200)
  .addOption(new Option('--device <one>', 'only this one').choices(['rig', 'browser']))
  .addOption(new Option('--protocol <one>', 'only this one').choices(['task', 'session']))
  .addOption(
    new Option('--plant <bug>', 'runs the rig on an app with this bug')
      .choices(Object.keys(BUGS))
      .implies({ device: 'rig' }),
  )
  .parse()
  .opts();

const web = plant && buildWithBug(plant);
const lanes = (device ? [device] : ['rig', 'browser']) as Plan['device'][];
const protocols = (protocol ? [protocol] : ['task', 'session']) as Plan['protocol'][];
const each = Math.ceil(tasks / lanes.length / protocols.length);

await using chromium = await launchChromium();
const results: Awaited<ReturnType<typeof campaign>>[] = [];
await Promise.all(
  lanes.map(async (device) => {
    for (const protocol of protocols)
      results.push(await campaign(chromium, { seed, tasks: each, device, protocol, web }));
  }),
);

for (const { name, violations, schedule, wire } of results.filter(
  ({ violations }) => violations.length,
)) {
  const log = `test-results/chaos ${name}.log`;
  mkdirSync('test-results', { recursive: true });
  writeFileSync(log, wire);
  console.log(
    [
      `== Seed ${name}: the schedule ==`,
      ...schedule,
      `== Violations (traffic in ${log}) ==`,
      ...new Set(violations.map((each) => each.join(': '))),
    ].join('\n'),
  );
}
const sum = (key: 'tasks' | 'faults' | 'interrupted' | 'unstarted') =>
  results.reduce((total, result) => total + result[key], 0);
const violations = results.flatMap((result) => result.violations);
const counts = ['lost', 'duplicated', 'run_twice', 'stuck'].map(
  (kind) => `${kind}=${violations.filter(([each]) => each === kind).length}`,
);
console.log(
  `${sum('interrupted')} tasks ended as interrupted by a killed gateway, ${sum('unstarted')} of them before the agent had heard of them.`,
);
const taps = Map.groupBy(
  results.flatMap((result) => result.doubleTaps).sort(),
  (control) => control,
);
console.log(
  `Double taps: ${[...taps].map(([control, { length }]) => `${length} on ${control}`).join(', ')}.`,
);
console.log(`tasks=${sum('tasks')} faults=${sum('faults')} ${counts.join(' ')}`);
process.exitCode = violations.length > 0 ? 1 : 0;
