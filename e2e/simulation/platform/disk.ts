// The gateway keeps its real files. Here each write can be its last, or find the disk full.
import childProcess from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import files from 'node:fs/promises';
import { resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Readable } from 'node:stream';
import type { Process } from '../world/world.ts';
import { simulate } from './time.ts';

export const FULL = 'database or disk is full';
const WRITES = /^\s*(INSERT|UPDATE|DELETE|REPLACE)/;

const databases = new WeakMap<Process, Set<DatabaseSync>>();
/** The databases whose open transaction has written something. */
const dirty = new WeakSet<DatabaseSync>();

/** A process's databases close with it, which rolls back what it had not committed. */
function own(process: Process, db: DatabaseSync): void {
  if (!process.alive) throw new Error('The process is dead');
  if (!databases.has(process)) {
    databases.set(process, new Set());
    process.onDeath(() => databases.get(process)!.forEach((each) => each.isOpen && each.close()));
  }
  databases.get(process)!.add(db);
}

function write<T>(process: Process, commit: () => T): T {
  if (!process.survives()) throw new Error('The process is dead');
  if (process.machine.diskFull) {
    process.world.reach('the gateway could not commit');
    throw Object.assign(new Error(FULL), { errcode: 13 });
  }
  const result = commit();
  if (!process.survives()) throw new Error('The process is dead');
  return result;
}

const isGateway = ({ machine }: Process): boolean => machine.name === 'gateway';

simulate(DatabaseSync.prototype, 'exec', function (process, [sql], real) {
  if (!isGateway(process)) return real.call(this, sql);
  own(process, this);
  // A process dies here, and never its machine, so waiting for the disk would show nothing more.
  const run = () => real.call(this, sql.replace('synchronous = FULL', 'synchronous = OFF'));
  return dirty.delete(this) && sql === 'COMMIT' ? write(process, run) : run();
});

simulate(DatabaseSync.prototype, 'prepare', function (process, args, real) {
  const statement = real.apply(this, args);
  if (!isGateway(process) || !WRITES.test(args[0])) return statement;
  for (const name of ['run', 'get']) {
    const call = statement[name].bind(statement);
    statement[name] = (...values: unknown[]) => {
      if (!this.isTransaction) return write(process, () => call(...values));
      dirty.add(this);
      return call(...values);
    };
  }
  return statement;
});

for (const name of [
  'access',
  'lstat',
  'stat',
  'mkdir',
  'readdir',
  'readFile',
  'readlink',
  'realpath',
  'rmdir',
  'writeFile',
]) {
  simulate(files, name, (process, args, real) =>
    process.world.withFiles(process, () => real(...args)),
  );
}

/** These are how an undo changes the user's files. */
for (const name of ['rename', 'rm']) {
  simulate(files, name, async (process, args, real) => {
    const counts = /task-\d+$/.test(args.findLast((each) => typeof each === 'string'));
    if (counts) process.survives();
    await process.world.withFiles(process, () => real(...args));
    if (counts && !process.survives()) await new Promise(() => undefined);
  });
}

simulate(files, 'open', async (process, args, real) => {
  const handle: any = await process.world.withFiles(process, () => real(...args));
  process.onDeath(() => void handle.close());
  return new Proxy(handle, {
    get: (_, name) =>
      typeof handle[name] === 'function'
        ? (...values: unknown[]) => process.world.withFiles(process, () => handle[name](...values))
        : handle[name],
  });
});

simulate(fs, 'createReadStream', (_, [path, options]) => {
  const { start, end = Infinity } = typeof options === 'object' ? options : ({} as any);
  const bytes = fs.readFileSync(path).subarray(start, end + 1);
  return Readable.from([typeof options === 'string' ? bytes.toString(options as any) : bytes]);
});

const runner = childProcess.fork(resolve('e2e/simulation/platform/runner.ts'), {
  serialization: 'advanced',
  execArgv: [],
});
runner.unref();
runner.channel!.unref();

simulate(childProcess, 'execFile', (process, [program, args, options, callback]) => {
  const start = async (input?: Buffer): Promise<unknown[]> => {
    runner.send([program, args, { ...options, signal: undefined }, input]);
    runner.channel!.ref();
    const [results] = await once(runner, 'message');
    runner.channel!.unref();
    return results;
  };
  const stdin = {
    on: () => stdin,
    end: (input?: Buffer) =>
      void process.world
        .withFiles(process, () => start(input))
        .then((results) => callback(...results)),
  };
  return { stdin };
});
