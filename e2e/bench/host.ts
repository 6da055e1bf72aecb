import { expect, type Browser } from '@playwright/test';
import { globSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { serveChatCompletions } from '../support/chat-completions-server.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { Phone } from '../support/phone.ts';
import { TestAgent } from '../support/test-agent.ts';
import { PHONE, reply, type Figure } from './measure.ts';

const EVENTS = 4000;
const RUNS = 10;

/** Each figure is the worst of ten runs. */
export async function host(chromium: Browser): Promise<Figure[]> {
  const runs: Figure[][] = [];
  while (runs.length < RUNS) runs.push(await pocketAndReturn(chromium));
  const excess = ({ value, goal }: Figure) => value - goal!;
  return runs.reduce((worst, run) =>
    worst.map((each, at) => (excess(run[at]) > excess(each) ? run[at] : each)),
  );
}

/** The Java host taking 4,000 events with the page frozen, and the page's return. */
async function pocketAndReturn(chromium: Browser): Promise<Figure[]> {
  const agent = new TestAgent();
  await using agentKind = await serveChatCompletions(agent);
  await using gateway = await GatewayProcess.start([
    '--openai',
    `${agentKind.url}v1`,
    '--model',
    'm',
  ]);
  await using context = await chromium.newContext(PHONE);
  await using phone = await Phone.start(context);
  await phone.pair(gateway.url, gateway.code);
  const { page } = phone.app;
  const run = await phone.app.begin(agent, 'Work', 'Start');
  const longTasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask' });
    return durations;
  });
  await phone.background();
  await setTimeout(500);

  const [before, messages, began] = [
    await phone.host.tell('sync'),
    phone.bridgeMessages,
    Date.now(),
  ];
  const text = `\n\n${reply('mixed', 16)}`;
  for (let at = 0; at < EVENTS; at++) {
    run.say(text.slice(at * 4, at * 4 + 4));
    if (at % 4 === 0) await setTimeout(20);
  }
  run.finish();
  await expect.poll(() => phone.host.service).toBeUndefined();
  const after = await phone.host.tell('sync');
  const seconds = (Date.now() - began) / 1000;
  const [written, flushes, crossed] = [
    after.bytesWritten - before.bytesWritten,
    after.flushes - before.flushes,
    phone.bridgeMessages - messages,
  ];
  const lines = globSync(join(phone.folder, 'journals/*/*.jsonl')).reduce(
    (sum, file) => sum + statSync(file).size,
    0,
  );

  await longTasks.evaluate((durations) => void durations.splice(0));
  await phone.foreground();
  await setTimeout(3000);
  const long = await longTasks.jsonValue();
  await expect(phone.app.replies).toContainText('Step 50', { timeout: 1000 });
  await expect(phone.app.arriving).toHaveCount(0, { timeout: 1000 });
  return [
    {
      name: 'Bytes written, against the journal’s lines',
      value: written / lines,
      goal: 2,
      detail: `${written} bytes`,
    },
    {
      name: 'Journal flushes',
      value: flushes,
      goal: Math.floor(seconds / 5) + 1,
      detail: `in ${seconds.toFixed(1)} s`,
    },
    {
      name: 'Bridge messages in the background',
      value: crossed,
      goal: 0,
      detail: `for ${EVENTS} events`,
    },
    {
      name: 'Main-thread tasks over 50 ms on return',
      value: long.length,
      goal: 0,
      detail: long.join(', '),
    },
  ];
}
