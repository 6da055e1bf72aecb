// Runs every scenario file against both hosts, so that they cannot drift. docs/testing.md has the format.
import { expect, test } from '@playwright/test';
import { globSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { exposureOf } from '../../src/protocol/cleartext.ts';
import cleartextCases from './cleartext-cases.json' with { type: 'json' };
import { HOSTS, type DrivenHost } from './hosts.ts';
import { scriptedServer, type Arrival } from './scripted-server.ts';

const POLL = { intervals: [5], timeout: 20_000 };
const serverId = 's';
const CONFIG = {
  serverId,
  token: 'token',
  headers: {},
  allowCleartext: false,
  canCancel: true,
  sessions: false,
};
const REQUEST = {
  serverId,
  protocol: 'task',
  requestId: 'r',
  conversationId: 'c',
  title: 'T',
  text: 'Go',
  attachments: [],
  stopped: false,
  accepted: false,
  answers: [],
  delivery: 'unsent',
};

/** In a scenario, `null` says that a field must be absent. */
function pick(actual: any, wanted: any): any {
  if (Array.isArray(wanted))
    return Array.isArray(actual) ? actual.map((each, at) => pick(each, wanted[at])) : actual;
  if (typeof wanted !== 'object' || !wanted || !actual) return actual ?? null;
  const keys = Object.keys(wanted);
  return keys.length
    ? Object.fromEntries(keys.map((key) => [key, pick(actual[key], wanted[key])]))
    : actual;
}

interface Scenario {
  config?: object;
  probes?: boolean;
  steps: any[];
}

async function play(host: DrivenHost, { config, probes, steps }: Scenario) {
  await using server = await scriptedServer(probes);
  const named = new Map<string, Arrival>();
  const configure = (more?: object) =>
    host.call('configure', { ...CONFIG, baseUrl: `${server.url}base/`, ...config, ...more });
  const read = () => host.call('readJournal', { serverId });
  await configure();
  let unawaited: Promise<unknown> | undefined;

  const run = async (step: any) => {
    if (step.expect) {
      await expect.poll(() => server.arrivals.map(({ line }) => line), POLL).toContain(step.expect);
      const [arrival] = server.arrivals.splice(
        server.arrivals.findIndex(({ line }) => line === step.expect),
        1,
      );
      const wanted = { body: step.body, headers: step.headers };
      for (const key of ['body', 'headers'] as const)
        if (wanted[key]) expect(pick(arrival[key], wanted[key])).toEqual(wanted[key]);
      named.set(
        step.as ?? (arrival.socket ? 'socket' : arrival.response ? 'http' : 'frame'),
        arrival,
      );
    }
    const { response } = named.get(step.on ?? step.as ?? 'http') ?? {};
    const { socket } = named.get('socket') ?? {};
    if (step.answer) {
      const { status = 200, headers, body = {}, text = JSON.stringify(body), gzip } = step.answer;
      const encoding = gzip && { 'content-encoding': 'gzip' };
      response!
        .writeHead(status, { 'content-type': 'application/json', ...encoding, ...headers })
        .end(gzip ? gzipSync(text) : text);
    }
    if (step.open)
      response!
        .writeHead(200, { 'content-type': 'text/event-stream', ...step.open })
        .flushHeaders();
    if (step.write) response!.write(step.write);
    if (step.flood) response!.write(`data: ${'x'.repeat(step.flood)}`);
    if (step.cut) response!.destroy();
    for (const [type, sessionId, data] of step.send ?? [])
      socket!.send(JSON.stringify({ type, sessionId, data }));
    if (step.close) socket!.close(step.close);
    if (step.configure) await configure(step.configure);
    if (step.submit)
      await host.call('submit', { request: { ...REQUEST, ...step.submit }, userInitiated: true });
    if (step.reattach) await host.call('reattach', { request: { ...REQUEST, ...step.reattach } });
    if (step.call) {
      const result = host.call(step.call, { serverId, ...step.with });
      if (step.unawaited) void (unawaited = result).catch(() => undefined);
      else if (step.rejects) await expect(result).rejects.toThrow(step.rejects);
      else expect(pick(await result, step.gives ?? {})).toEqual(step.gives ?? {});
    }
    if (step.result) expect(pick(await unawaited, step.result)).toEqual(step.result);
    for (const what of ['online', 'foreground', 'skip'] as const)
      if (what in step) await host.tell(what, step[what]);
    if (step.journal) {
      await expect
        .poll(async () => pick((await read()).entries, step.journal), POLL)
        .toEqual(step.journal);
      const through = (await read()).last;
      if (!step.keep && through) await host.call('acknowledge', { serverId, through });
    }
    if (step.state) {
      await expect
        .poll(
          async () => pick((await host.call('getState', {})).accounts[serverId], step.state),
          POLL,
        )
        .toEqual(step.state);
    }
    if (step.quiet) {
      // Two whole calls later, anything that the host had begun to send has arrived. As long polls,
      // they wait behind no fetch.
      for (const method of ['GET', 'GET'])
        await host.call('request', { serverId, method, path: 'barrier?wait=0' });
      expect(server.arrivals.map(({ line }) => line)).toEqual([]);
    }
  };
  for (const step of [...steps, { quiet: true }])
    await test.step(JSON.stringify(step), () => run(step));
}

for (const file of globSync(`${import.meta.dirname}/{task,session}-*.json`)) {
  for (const scenario of JSON.parse(readFileSync(file, 'utf8'))) {
    for (const [name, start] of Object.entries(HOSTS)) {
      if (scenario.only && scenario.only !== name) continue;
      test(`${basename(file, '.json')}: ${scenario.name} (${name})`, async () => {
        await using host = await start();
        await play(host, scenario);
      });
    }
  }
}

test('the browser host sorts addresses as the Java host does', () => {
  for (const [exposure, urls] of Object.entries(cleartextCases)) {
    expect(urls.filter((url) => exposureOf(new URL(url)) !== exposure)).toEqual([]);
  }
});
