// Runs programs for the simulation. Starting one costs a copy of the caller's memory map, and this caller is small.
import { execFile } from 'node:child_process';

process.on('message', ([program, args, options, input]: any) => {
  const child = execFile(program, args, options, (error, ...output) =>
    process.send!([error && { code: error.code, message: error.message }, ...output]),
  );
  child.stdin!.on('error', () => undefined).end(input);
});
