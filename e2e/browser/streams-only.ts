import type { FaultyProxy } from '../support/faulty-proxy.ts';

/** Blocks the pages of a conversation's tasks, so that all the app learns of a task comes on its stream. */
export function allowStreamsOnly(network: FaultyProxy): void {
  network.inject({ kind: 'lose-request' }, { on: /^GET \/conversations\/[^/]+\/tasks/ });
}
