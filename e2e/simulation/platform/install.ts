import { syncBuiltinESMExports } from 'node:module';
import './browser.ts';
import './disk.ts';
import './time.ts';
import { running } from '../world/world.ts';
import { FULL } from './disk.ts';
import { simulate } from './time.ts';

syncBuiltinESMExports();

/** A full disk may be reported. Anything else that a live process reports or throws is a bug. */
function report(error: any): void {
  const process = running.getStore();
  if (!process) throw error;
  if (error?.message !== FULL) process.world.threw(process, error);
}

process.on('unhandledRejection', report).on('uncaughtException', report);
simulate(console, 'error', (_, args) => report(args.at(-1)));
