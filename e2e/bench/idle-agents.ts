import { expect } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { furnishHome } from '../agents/home.ts';
import { ScriptedModel } from '../agents/model/scripted-model.ts';
import * as setups from '../agents/offline-setups.ts';
import * as toolboxes from '../agents/toolboxes.ts';
import type { Figure } from './measure.ts';
import { scratchFolder } from './seeded-store.ts';
import { serve } from './served.ts';

/** How long a closed session's processes get to exit. */
const EXIT_MS = 10_000;

const AGENTS = {
  OpenCode: `"${join(import.meta.dirname, '../../node_modules/.bin/opencode')}" acp`,
  'a process for each session': `"${process.execPath}" "${join(import.meta.dirname, 'session-processes.ts')}"`,
};

/**
 * The agents' memory just after the last conversation has gone idle. That is the hardest moment,
 * because the gateway's idle time has closed nothing yet.
 */
export async function idleAgents(): Promise<Figure[]> {
  const model = new ScriptedModel(toolboxes.opencode);
  const text = model.script('Say hello', { say: 'Hello.' });
  await using modelServer = await model.listen();

  const megabytesAfter = async (command: string, conversations: number) => {
    using data = scratchFolder();
    using home = scratchFolder();
    const env = furnishHome(home.path, setups.opencode(modelServer.url.slice(0, -1)));
    await using gateway = await serve(data.path, ['--acp', command], { env });
    for (let at = 0; at < conversations; at++) {
      const message = { request_id: `${at}`, conversation_id: `${at}`, text };
      expect(await gateway.client.run(message)).toMatchObject({ text: 'Hello.' });
    }
    await setTimeout(EXIT_MS);
    return megabytesUnder(gateway.pid);
  };

  const figures: Figure[] = [];
  for (const [name, command] of Object.entries(AGENTS)) {
    const [few, many] = [await megabytesAfter(command, 2), await megabytesAfter(command, 20)];
    figures.push({
      name: `Agents’ memory with 20 idle conversations, against 2: ${name}`,
      value: many / few,
      goal: 1.5,
      detail: `${many} MB against ${few}`,
    });
  }
  return figures;
}

/** The resident size of all of a process's descendants. */
function megabytesUnder(root: number): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const kilobytesUnder = (parent: number): number =>
    processes
      .filter(([, ppid]) => ppid === parent)
      .reduce((sum, [pid, , rss]) => sum + rss + kilobytesUnder(pid), 0);
  return Math.round(kilobytesUnder(root) / 1024);
}
