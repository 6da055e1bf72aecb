import { expect, type Browser } from '@playwright/test';
import { execFile } from 'node:child_process';
import { appendFileSync, mkdtempDisposableSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Shadows } from '../../gateway/changes/snapshots/shadows.ts';
import { Project } from '../../gateway/testing/project.ts';
import { serveAcp } from '../support/acp-server.ts';
import { App } from '../support/app.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { TestAgent } from '../support/test-agent.ts';
import { alternately, PHONE, type Figure } from './measure.ts';
import { RealText } from './real-text.ts';

const FILES = 50_000;
const EDITED = 5;

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** A snapshot after some edits, against `git status` after as many. */
export async function snapshots(): Promise<Figure[]> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-bench-'));
  const pathOf = (at: number) => `package${at % 50}/folder${((at / 50) % 40) | 0}/file${at}.ts`;
  const files = Array.from({ length: FILES }, (_, at) => [
    pathOf(at),
    `export const n = ${at};\n`.repeat(40),
  ]);
  const project = Project.init(join(realpathSync(folder.path), 'project'));
  project.git('config', 'gc.auto', '0');
  project.commit(Object.fromEntries(files));
  // Git reads again each file that is as new as its index, which would slow the baseline.
  await setTimeout(2000);
  project.git('status');

  const shadow = new Shadows(join(folder.path, 'data'), new AbortController().signal).of(
    project.path,
  );
  const first = await timeOf(() => shadow.first());
  let edits = 0;
  const afterEdits = (work: () => Promise<unknown>) => () => {
    for (let n = 0; n < EDITED; n++)
      appendFileSync(project.at(pathOf((edits++ * 997) % FILES)), '//\n');
    return timeOf(work);
  };
  const [status, snapshot] = await alternately(
    afterEdits(() => promisify(execFile)('git', ['status', '--porcelain'], { cwd: project.path })),
    afterEdits(() => shadow.first()),
  );
  return [
    {
      name: 'A snapshot of 50,000 files after the first, against git status',
      value: snapshot / status,
      goal: 3,
      detail: `${snapshot | 0} ms against ${status | 0}; the first took ${first | 0} ms`,
    },
  ];
}

/** From a tap on Changes to the first lines on screen, for changes that the device has not opened. */
export async function largeChange(chromium: Browser): Promise<Figure[]> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-bench-'));
  const project = Project.init(folder.path);
  const agent = new TestAgent();
  await using acp = await serveAcp(agent);
  await using gateway = await GatewayProcess.start(['--acp', acp.command], { cwd: project.path });
  await using context = await chromium.newContext(PHONE);
  const app = new App(await context.newPage());
  await app.pair(gateway.url, gateway.code);
  const source = new RealText('**/*.js');
  const linesOf = (count: number) => {
    let lines: string[] = [];
    while (lines.length < count) lines = lines.concat(source.take(4000).split('\n'));
    return `${lines.slice(0, count).join('\n')}\n`;
  };

  let tasks = 0;
  const opening = (files: number, lines: number) => async () => {
    const prompt = `Task ${++tasks}`;
    await app.send(prompt);
    const run = await agent.run(prompt);
    for (let at = 0; at < files; at++)
      project.write({ [`${tasks}/${at}.js`]: linesOf(lines / files) });
    run.finish('Done.');
    await expect(app.page.locator('hf-changes-line').last()).toContainText(`+${lines} `);
    await expect(app.stopButton).toBeHidden();
    await setTimeout(1000);
    const ms = await app
      .button('Changes')
      .last()
      .evaluate(async (button: HTMLElement) => {
        const began = performance.now();
        button.click();
        while (!document.querySelector('hf-code-block code'))
          await new Promise(requestAnimationFrame);
        // A task that follows a frame's callbacks runs once that frame is painted.
        await new Promise((painted) => window.setTimeout(painted));
        return performance.now() - began;
      });
    await app.button('Back').click();
    return ms;
  };
  await opening(1, 10)();
  const [small, one, many] = await alternately(
    opening(2, 200),
    opening(1, 20_000),
    opening(200, 20_000),
  );
  return Object.entries({ 'one file': one, '200 files': many }).map(([shape, ms]) => ({
    name: `The first screen of a 20,000-line change in ${shape}, against 200 lines`,
    value: ms / small,
    goal: 2,
    detail: `${ms | 0} ms against ${small | 0}`,
  }));
}
