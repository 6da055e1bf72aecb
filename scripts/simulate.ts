// `npm run simulate -- --seed N --tasks N`: the product in a simulated world. See docs/reliability.md.
import { attempt } from './lib/run.ts';

process.exitCode = attempt('node', 'e2e/simulation/main.ts', ...process.argv.slice(2)) ? 0 : 1;
