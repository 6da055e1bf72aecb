import { expect, type Browser, type Page } from '@playwright/test';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { App } from '../support/app.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { STATUS } from '../support/status.ts';
import { LAST_WORDS, serveCodingAgent } from './coding-agent.ts';
import { CALLS, outputOfWork } from './coding-work.ts';
import { median, PHONE, type Figure } from './measure.ts';
import { slowLink } from './slow-link.ts';

const PASSES = 3;
const SHORT_CALLS = 5;
const PATIENT = { timeout: 180_000 };

/** The real app on a slow link: following the long task, stopping it, and opening it elsewhere. */
export async function longTask(chromium: Browser): Promise<Figure[]> {
  await using agent = await serveCodingAgent();
  await using gateway = await GatewayProcess.start(agent.flags);
  await using link = await slowLink(gateway.url);
  const newDevice = async () => {
    const user = new App(await chromium.newPage(PHONE));
    await user.pair(link.url, await gateway.newCode());
    return user;
  };
  const startChat = async (user: App, text: string) => {
    await user.page.goto(`${link.url}#/chat/${crypto.randomUUID()}`);
    await expect(user.messages).toHaveCount(0);
    await user.send(text);
  };

  const desk = await newDevice();
  link.takeCount();
  await startChat(desk, `Make ${CALLS} calls`);
  await once(agent.events, 'made');
  await untilShown(desk);
  const [live, liveElements] = [link.takeCount(), await elementsOf(desk.page)];
  await desk.page.close();
  link.takeCount();

  const phone = await newDevice();
  await phone.page.locator('ion-menu-toggle:visible').first().click();
  await phone.row(`Make ${CALLS} calls`).click(PATIENT);
  await untilShown(phone);
  const [opening, foldedElements] = [link.takeCount(), await elementsOf(phone.page)];
  await phone.page.locator('hf-run-line button').last().click();
  await setTimeout(1000);
  const unfoldedElements = await elementsOf(phone.page);

  /** Stop is tapped as the last call ends, when the link and the page have the most to catch up on. */
  const timeStop = async (calls: number) => {
    const made = once(agent.events, 'made');
    await startChat(phone, `Make ${calls} calls and wait`);
    const { x, y, width, height } = (await phone.stopButton.boundingBox())!;
    await made;
    const began = performance.now();
    const heard = once(agent.events, 'stopped', { signal: AbortSignal.timeout(PATIENT.timeout) });
    const [arrived] = await Promise.all([
      heard.then(() => performance.now() - began),
      phone.page.mouse.click(x + width / 2, y + height / 2),
    ]);
    await phone.text(STATUS.stopped).waitFor(PATIENT);
    return { arrived, shown: performance.now() - began };
  };
  const passes = [];
  for (let pass = 0; pass < PASSES; pass++) {
    passes.push([await timeStop(SHORT_CALLS), await timeStop(CALLS)]);
  }
  await phone.page.close();
  const [short, long] = [0, 1].map((at) => ({
    arrived: median(passes.map((pass) => pass[at].arrived)),
    shown: median(passes.map((pass) => pass[at].shown)),
  }));

  const output = outputOfWork();
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;
  const whole = `of ${megabytes(output.bytes)}, which gzip makes ${megabytes(output.gzipped)}`;
  return [
    {
      name: 'Bytes to follow 2,000 tool calls live, % of their output',
      value: (100 * live.bytes) / output.bytes,
      goal: 10,
      detail: `${megabytes(live.bytes)} ${whole}; ${live.largest}`,
    },
    {
      name: 'Bytes to open them on a new device, % of their output',
      value: (100 * opening.bytes) / output.bytes,
      goal: 1,
      detail: `${megabytes(opening.bytes)}; ${opening.largest}`,
    },
    {
      name: 'Time for Stop to arrive at 4 Mbit/s, against a short task',
      value: long.arrived / short.arrived,
      goal: 2,
      detail: `${long.arrived | 0} ms against ${short.arrived | 0}; shown after ${long.shown | 0} against ${short.shown | 0}`,
    },
    {
      name: 'Elements on the page',
      value: Math.max(liveElements, foldedElements, unfoldedElements),
      goal: 5000,
      detail: `${liveElements} followed live, ${foldedElements} opened, ${unfoldedElements} with the longest run unfolded`,
    },
  ];
}

/** Waits for the whole reply, and then for any fetch that its end sets off. */
async function untilShown(user: App): Promise<void> {
  await user.text(LAST_WORDS).waitFor(PATIENT);
  await expect(user.arriving).toHaveCount(0, PATIENT);
  await setTimeout(3000);
}

/** Playwright's selectors reach into shadow roots, so Ionic's own elements count too. */
function elementsOf(page: Page): Promise<number> {
  return page.locator('*').count();
}
