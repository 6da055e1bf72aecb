import { cpus } from 'node:os';
import { launchChromium } from '../support/chromium.ts';
import { app } from './app.ts';
import { gateway, scaling } from './gateway.ts';
import { host } from './host.ts';
import { rendering } from './rendering.ts';

const chosen = process.argv.slice(2);
await using chromium = await launchChromium();
console.log(
  `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, Chromium ${chromium.version()}`,
);
for (const [part, measure] of Object.entries({ rendering, app, gateway, scaling, host })) {
  if (chosen.length > 0 && !chosen.includes(part)) continue;
  for (const { name, value, goal, detail } of await measure(chromium)) {
    const met = value <= (goal ?? Infinity);
    console.log(
      `${met ? 'ok    ' : 'MISSED'} ${name}: ${Number(value.toPrecision(3))} (at most ${goal}) ${detail}`,
    );
    if (!met) process.exitCode = 1;
  }
}
