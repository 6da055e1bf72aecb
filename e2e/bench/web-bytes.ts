import { expect, type Browser } from '@playwright/test';
import { createServer, request } from 'node:http';
import { App } from '../support/app.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { listen } from '../support/loopback.ts';
import { PHONE, type Figure } from './measure.ts';

/** By then the app has begun to fetch what it had put off. */
const LATER_MS = 7000;

interface Answer {
  readonly path: string;
  /** Its headers, and its body as it was sent. */
  bytes: number;
}

/** What a new browser downloads until its first reply, and what it does when it comes back. */
export async function webBytes(chromium: Browser): Promise<Figure[]> {
  await using gateway = await GatewayProcess.start([]);
  const [first, second, whole] = await visitTwice(chromium, gateway, '127.0.0.1');
  const [plainFirst, plainSecond] = await visitTwice(chromium, gateway, 'gateway.lan');
  const largest = first
    .toSorted((a, b) => b.bytes - a.bytes)
    .slice(0, 6)
    .map((answer) => `${answer.path} ${Math.round(kilobytes([answer]))}`);
  return [
    {
      name: 'KB on the wire to the first chat',
      value: kilobytes(first),
      goal: 700,
      detail: `${largest.join(', ')}; with the offline copy ${Math.round(kilobytes(whole))}; over plain HTTP, with gzip, ${Math.round(kilobytes(plainFirst))}`,
    },
    {
      name: 'KB on a second visit, API calls aside',
      value: kilobytes(second),
      goal: 10,
      detail: `${second.length} requests; over plain HTTP ${kilobytes(plainSecond).toFixed(1)}`,
    },
  ];
}

async function visitTwice(chromium: Browser, gateway: GatewayProcess, host: string) {
  const answers: Answer[] = [];
  await using proxy = await countingProxy(gateway.url, answers);
  await using context = await chromium.newContext(PHONE);
  const user = new App(await context.newPage());
  await user.pair(`http://${host}:${proxy.port}/`, await gateway.newCode());
  await user.send('Hello');
  await expect(user.messages).toHaveText(['Hello', /scripted demo agent/]);
  const first = structuredClone(answers);

  // The offline copy comes later. It is reported beside the first figure.
  let count = 0;
  const quiet = { intervals: [LATER_MS], timeout: 60_000 };
  await expect.poll(() => count === (count = answers.length), quiet).toBe(true);
  const url = user.page.url();
  await user.page.close();
  const whole = answers.splice(0);
  const again = new App(await context.newPage());
  await again.page.goto(url);
  await expect(again.messages).toHaveCount(2);
  await again.page.waitForTimeout(LATER_MS);
  return [first, answers.filter(({ path }) => path === '/' || /\.\w+$/.test(path)), whole];
}

function countingProxy(target: string, answers: Answer[]) {
  return listen(
    createServer((incoming, outgoing) => {
      const { method, headers } = incoming;
      const url = new URL(incoming.url!, target);
      const forwarded = request(url, { method, headers }, (response) => {
        const answer = { path: url.pathname, bytes: response.rawHeaders.join(': ').length + 20 };
        answers.push(answer);
        response.on('data', ({ length }) => (answer.bytes += length));
        outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
        response.pipe(outgoing);
      });
      incoming.pipe(forwarded).on('error', () => outgoing.destroy());
    }),
  );
}

const kilobytes = (answers: Answer[]) => answers.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;
