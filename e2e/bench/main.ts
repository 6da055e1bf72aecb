import type { Browser } from '@playwright/test';
import { cpus } from 'node:os';
import { launchChromium } from '../support/chromium.ts';
import { app } from './app.ts';
import { approvals } from './approvals.ts';
import { largeChange, snapshots } from './changes.ts';
import { cool } from './cool.ts';
import { gateway, scaling } from './gateway.ts';
import { host } from './host.ts';
import { idleAgents } from './idle-agents.ts';
import { longTask } from './long-task.ts';
import type { Figure } from './measure.ts';
import { rendering } from './rendering.ts';
import { stalls } from './stalls.ts';
import { appStart, gatewayStart } from './starts.ts';
import { webBytes } from './web-bytes.ts';
import { webStorage } from './web-storage.ts';

const PARTS: Record<string, (chromium: Browser) => Promise<Figure[]>> = {
  rendering,
  app,
  gateway,
  scaling,
  host,
  cool,
  'long-task': longTask,
  'gateway-start': gatewayStart,
  'app-start': appStart,
  approvals,
  stalls,
  'idle-agents': idleAgents,
  snapshots,
  'large-change': largeChange,
  'web-storage': webStorage,
  'web-bytes': webBytes,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) {
  console.error(
    `There is no benchmark “${unknown}”. Choose from ${Object.keys(PARTS).join(', ')}.`,
  );
  process.exit(1);
}

await using chromium = await launchChromium();
console.log(
  `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, Chromium ${chromium.version()}`,
);
for (const part of chosen) {
  try {
    for (const { name, value, goal, detail } of await PARTS[part](chromium)) {
      const met = value <= (goal ?? Infinity);
      console.log(
        `${met ? 'ok    ' : 'MISSED'} ${name}: ${Number(value.toPrecision(3))} (at most ${goal}) ${detail}`,
      );
      if (!met) process.exitCode = 1;
    }
  } catch (error) {
    console.log(`FAILED ${part}:`, error);
    process.exitCode = 1;
  }
}
