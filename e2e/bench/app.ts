import { expect, type Browser } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { App } from '../support/app.ts';
import { serveChatCompletions } from '../support/chat-completions-server.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { lengthen, readStored, replaceStored } from '../support/saves.ts';
import { TestAgent } from '../support/test-agent.ts';
import { cpuOf, FLUSH_CHARS, median, PHONE, reply, type Figure, type Shape } from './measure.ts';

/** The production build in Chromium, against the real gateway. */
export async function app(chromium: Browser): Promise<Figure[]> {
  const agent = new TestAgent();
  await using agentKind = await serveChatCompletions(agent);
  await using gateway = await GatewayProcess.start([
    '--openai',
    `${agentKind.url}v1`,
    '--model',
    'm',
  ]);
  // Each page is another user's, so that it holds only its own conversations.
  const open = async () => {
    const user = new App(await chromium.newPage(PHONE));
    await user.pair(gateway.url, await gateway.newCode(crypto.randomUUID()));
    return user;
  };
  const user = await open();
  const { page } = user;
  const figures = [await scripts(user)];

  const perKb = async (shape: Shape, kilobytes: number) => {
    await page.goto(`${gateway.url}#/chat/${crypto.randomUUID()}`);
    const prompt = `Task ${agent.runs.length}`;
    await user.send(prompt);
    const run = await agent.run(prompt);
    const text = reply(shape, kilobytes);
    const { main } = await cpuOf(page, async () => {
      for (let at = 0; at < text.length; at += FLUSH_CHARS) {
        run.say(...text.slice(at, at + FLUSH_CHARS).match(/[^]{1,20}/g)!);
        await setTimeout(100);
      }
      run.finish();
      await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
    });
    return main / kilobytes;
  };
  await perKb('mixed', 20);
  for (const shape of ['mixed', 'fence', 'list', 'table'] as const) {
    const [short, long] = [await perKb(shape, 10), await perKb(shape, 100)];
    figures.push({
      name: `CPU per KB from 10 to 100 KB: ${shape}`,
      value: long / short,
      goal: 1.5,
      detail: `${short.toFixed(1)} to ${long.toFixed(1)} ms`,
    });
  }

  const waiter = await open();
  await waiter.begin(agent, 'Wait', 'Working on it');
  await setTimeout(12_000);
  const idle = await cpuOf(waiter.page, () => setTimeout(60_000));
  figures.push({
    name: 'Waiting on a silent task, % of a core',
    value: idle.process / 600,
    goal: 0.3,
    detail: `${idle.process | 0} ms in 60 s`,
  });

  agent.echo();
  const [short, long] = [
    await conversationOf(20, await open(), gateway.data),
    await conversationOf(2000, await open(), gateway.data),
  ];
  for (const [at, what] of ['Opening', 'Typing in'].entries()) {
    figures.push({
      name: `${what} 2,000 messages, against 20`,
      value: long[at] / short[at],
      goal: 1.5,
      detail: `${long[at] | 0} ms against ${short[at] | 0}`,
    });
  }
  return figures;
}

async function scripts({ page }: App): Promise<Figure> {
  await page.reload();
  await page.getByRole('textbox').waitFor();
  const size = (urls: string[]) =>
    urls.reduce(
      (sum, url) => sum + gzipSync(readFileSync(`www${new URL(url).pathname}`)).length / 1024,
      0,
    );
  const initial = await page.evaluate(() =>
    [...document.querySelectorAll<any>('script[src], link[rel=modulepreload]')].map(
      (each) => each.src ?? each.href,
    ),
  );
  const loaded = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .flatMap(({ name }) => (name.endsWith('.js') ? name : [])),
  );
  return {
    name: 'Initial JavaScript, KB gzip',
    value: size(initial),
    goal: 200,
    detail: `${size(loaded) | 0} KB by the first chat, with the browser's SQLite`,
  };
}

/** The main thread's time to open a conversation of this length, and to type in it and save the draft. */
async function conversationOf(
  length: number,
  user: App,
  scratch: string,
): Promise<[number, number]> {
  const { page } = user;
  await user.send('Hello');
  await user.expectSettled('Hello', 'Re: Hello');
  const url = page.url();
  const file = join(scratch, `${length}.db`);
  writeFileSync(file, await readStored(page));
  lengthen(file, length, (at) => (at % 2 ? reply('mixed', 0.5) : 'And what about the retry loop?'));
  await replaceStored(page, readFileSync(file));
  await user.reload();
  const passes: number[][] = [];
  for (let pass = 0; pass < 7; pass++) {
    await page.goto(url.replace(/[^/]+$/, 'empty'));
    await expect(user.messages).toHaveCount(0);
    const opening = await cpuOf(page, () => page.goto(url).then(() => setTimeout(700)));
    await expect(user.messages).toHaveCount(20);
    const typing = await cpuOf(page, () =>
      page.keyboard
        .type('Please look at the build again. ', { delay: 20 })
        .then(() => setTimeout(1200)),
    );
    passes.push([opening.main, typing.main]);
  }
  return [median(passes.map(([each]) => each)), median(passes.map(([, each]) => each))];
}
