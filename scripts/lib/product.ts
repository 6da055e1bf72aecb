import { buildRig } from './android.ts';
import { provideChromium } from './chromium.ts';
import { attempt } from './run.ts';
import { buildWeb } from './web-build.ts';

/** Builds the app and the rig, and runs a program on them with this script's arguments. */
export function runOnProduct(program: string): void {
  provideChromium();
  buildWeb();
  buildRig();
  // A failure prints nothing here, so that the program's own summary stays the last line.
  process.exitCode = attempt('node', program, ...process.argv.slice(2)) ? 0 : 1;
}
