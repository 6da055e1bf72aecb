import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { loadAgents, loadTrustedProxies, type AgentFlags, type ProxyFlags } from '../config.ts';
import { startGateway } from '../gateway.ts';
import { OWNER } from '../store/access.ts';
import { printPairingLink } from './pairing.ts';

export interface ServeFlags extends AgentFlags, ProxyFlags {
  readonly host: string;
  readonly port: number;
  readonly data: string;
  readonly url?: string;
  readonly allowOrigin?: readonly string[];
  readonly retentionDays: number;
  readonly idleTimeout: number;
  readonly logLevel: string;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const registry = loadAgents(flags, process.cwd());
  const web = join(import.meta.dirname, '../../www');
  const gateway = await startGateway({
    host: flags.host,
    port: flags.port,
    data: flags.data,
    registry,
    retentionMs: flags.retentionDays * 86_400_000,
    idleMs: flags.idleTimeout * 1000,
    heartbeatMs: 15_000,
    ownerToken: process.env['HOLDFAST_TOKEN'],
    web: existsSync(web) ? web : undefined,
    origins: flags.allowOrigin ?? [],
    trustedProxies: loadTrustedProxies(flags, process.cwd()),
    logger: {
      level: flags.logLevel,
      stream: process.stderr,
      // The query is not logged, because it may hold a token or a file's name.
      serializers: { req: ({ method, url }) => ({ method, url: url.replace(/\?.*/s, '') }) },
    },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void gateway[Symbol.asyncDispose]().then(() => process.exit(0)));
  }

  const { access } = gateway.services;
  access.address = flags.url ?? `http://${reachable(flags.host)}:${gateway.port}/`;
  console.log(`Holdfast is ready, with: ${registry.all.map(({ name }) => name).join(', ')}`);
  printPairingLink(access, OWNER);
}

/** A wildcard address cannot go in a link, so the machine's first network address replaces it. */
function reachable(host: string): string {
  if (host !== '0.0.0.0' && host !== '::') return isIPv6(host) ? `[${host}]` : host;
  const addresses = Object.values(networkInterfaces()).flat();
  return (
    addresses.find((each) => each?.family === 'IPv4' && !each.internal)?.address ?? '127.0.0.1'
  );
}
