import { Command, Option } from 'commander';
import { rmSync } from 'node:fs';
import { BUGS } from '../chaos/planted-bugs.ts';
import { bundle } from './bundle.ts';

const options = new Command('npm run simulate --')
  .option('--seed <number>', 'chooses the worlds, each with its own actions and faults', '1')
  .option('--tasks <number>', 'how many to send in all', Number, 500)
  .option('--world <number>', 'plays only this world of the seed', Number)
  .option('--steps <list>', 'plays only these steps of it', (list) => list.split(',').map(Number))
  .option('--past-bugs', 'plays only the schedules that have found a bug before')
  .option('--verbose', 'prints all that happens')
  .option('--all', 'goes on after a violation')
  .addOption(new Option('--plant <bug>', 'gives the product this bug').choices(Object.keys(BUGS)))
  .parse()
  .opts();

const file = await bundle(options['plant']);
const { simulate, replayPastBugs } = await import(file).finally(() => rmSync(file));
process.exitCode = (await (options['pastBugs'] ? replayPastBugs() : simulate(options))) ? 0 : 1;
