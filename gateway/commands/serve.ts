import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loadTrustedProxies, readAgents, type AgentFlags, type ProxyFlags } from '../config.ts';
import { ConfiguredAgents } from '../configured-agents.ts';
import { messageOf } from '../errors.ts';
import { startGateway } from '../gateway.ts';
import { OWNER } from '../store/access.ts';
import { printPairingLink } from './pairing.ts';
import { handleSignals } from './signals.ts';
import { SleepInhibitor } from './sleep-inhibitor.ts';

export interface ServeFlags extends AgentFlags, ProxyFlags {
  readonly host: string;
  readonly port: number;
  readonly data: string;
  readonly url?: string;
  readonly allowOrigin?: readonly string[];
  readonly pushOrigin?: readonly string[];
  readonly retentionDays: number;
  readonly idleTimeout: number;
  readonly logLevel: string;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const cwd = process.cwd();
  const agents = new ConfiguredAgents(readAgents(flags, cwd));
  const trustedProxies = loadTrustedProxies(flags, cwd);
  const web = join(import.meta.dirname, '../../www');
  const gateway = await startGateway({
    host: flags.host,
    port: flags.port,
    data: flags.data,
    registry: agents.registry,
    retentionMs: flags.retentionDays * 86_400_000,
    idleMs: flags.idleTimeout * 1000,
    heartbeatMs: 15_000,
    ownerToken: process.env['HOLDFAST_TOKEN'],
    web: existsSync(web) ? web : undefined,
    origins: flags.allowOrigin ?? [],
    trustedProxies,
    push: { origins: flags.pushOrigin ?? [], delayMs: 5000 },
    logger: {
      level: flags.logLevel,
      stream: process.stderr,
      // The query is not logged, because it may hold a token or a file's name.
      serializers: { req: ({ method, url }) => ({ method, url: url.replace(/\?.*/s, '') }) },
    },
  });
  const { access, scheduler } = gateway.services;
  const inhibitor = new SleepInhibitor((sentence) => console.log(sentence));
  scheduler.onBusyChange((busy) => (busy ? inhibitor.hold() : inhibitor.release()));

  handleSignals({
    stop: () => gateway[Symbol.asyncDispose](),
    drain() {
      console.log('Holdfast will exit once its running tasks have ended.');
      return scheduler.drain();
    },
    reload() {
      try {
        const proxiesChanged = !isDeepStrictEqual(loadTrustedProxies(flags, cwd), trustedProxies);
        agents.replace(readAgents(flags, cwd));
        announce('Holdfast has reloaded', agents);
        if (proxiesChanged) console.log('The change to trustProxy needs a restart.');
      } catch (error) {
        console.error(`Holdfast keeps its old config. ${messageOf(error)}`);
      }
    },
  });

  access.address =
    flags.url ?? `http://${isIPv6(flags.host) ? `[${flags.host}]` : flags.host}:${gateway.port}/`;
  announce('Holdfast is ready', agents);
  // npm passes on neither signal, so a user of `npm start` needs this id.
  console.log(`It is process ${process.pid}. SIGHUP reloads it, and SIGUSR2 ends it once idle.`);
  printPairingLink(access, OWNER);
}

/** Names the agents, and then says what to run for each that lacks its program or its login. */
function announce(news: string, agents: ConfiguredAgents): void {
  console.log(`${news}, with: ${agents.registry.all.map(({ name }) => name).join(', ')}`);
  void agents.checkPresets((sentence) => console.error(sentence));
}
