import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { WebHost } from '../../src/app/stream-host/web/web-host.ts';
import { JavaHost } from '../support/java-host.ts';

/** Either host, as a scenario drives it. Both start online and in the foreground. */
export interface DrivenHost extends AsyncDisposable {
  call(method: string, options: object): Promise<any>;
  tell(what: 'online' | 'foreground' | 'skip', value: any): Promise<unknown>;
}

async function browser(): Promise<DrivenHost> {
  let now = Date.now();
  const timers = new Set<{ due: number; run: () => void }>();
  const files = new Map<string, Blob>();
  const host = new WebHost(
    {
      write: async (id, _, bytes) => void files.set(id, new Blob([bytes])),
      read: async (id) => files.get(id),
      prune: async () => files.clear(),
    },
    {
      now: () => now,
      after(ms, run) {
        const timer = { due: now + ms, run };
        timers.add(timer);
        return () => timers.delete(timer);
      },
    },
  );
  const skip = (ms: number) => {
    now += ms;
    for (const timer of [...timers].sort((a, b) => a.due - b.due))
      if (timer.due <= now && timers.delete(timer)) timer.run();
  };
  return {
    call: async (method, options) =>
      JSON.parse(JSON.stringify((await (host as any)[method](options)) ?? {})),
    tell: async (what, value) =>
      what === 'skip'
        ? skip(value)
        : what === 'online'
          ? host.setOnline(value)
          : host.setForeground(value),
    [Symbol.asyncDispose]: () => host.forget({ serverId: 's' }),
  };
}

async function java(): Promise<DrivenHost> {
  const host = new JavaHost(mkdtempSync(join(tmpdir(), 'holdfast-host-')));
  host.start();
  await host.tell('stopClock');
  await host.tell('foreground', true);
  return {
    call: (method, options) => host.call(method, options),
    tell: (what, value) => host.tell(what, value),
    async [Symbol.asyncDispose]() {
      await host.kill();
      rmSync(host.folder, { recursive: true });
      expect(host.bugs).toEqual([]);
    },
  };
}

/** In both, time passes only when a scenario skips. */
export const HOSTS = { browser, java };
