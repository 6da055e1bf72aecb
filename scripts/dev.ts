// `npm run dev -- [flags]`: the app with live reload, and a gateway that restarts when its source changes.
import { spawn } from 'node:child_process';

const APP = 'http://localhost:4200/';
// The port is the one that `scripts/dev-proxy.json` passes the app's calls to.
const gateway = [
  '--watch',
  'gateway/cli.ts',
  'serve',
  '--port=8788',
  '--data=.tools/dev-data',
  `--url=${APP}`,
  '--log-level=warn',
];

const children = [
  spawn(process.execPath, [...gateway, ...process.argv.slice(2)], { stdio: 'inherit' }),
  spawn(process.execPath, ['node_modules/@angular/cli/bin/ng.js', 'serve'], {
    stdio: ['ignore', 'inherit', 'inherit'],
  }),
];
const stop = (): void => children.forEach((child) => child.kill());
for (const child of children) child.on('exit', stop);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
