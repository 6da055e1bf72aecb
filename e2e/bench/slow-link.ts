import { connect, createServer, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { listen } from '../support/loopback.ts';

const BYTES_PER_MS = 4_000_000 / 8 / 1000;
const ONE_WAY_MS = 20;
const PACKET_BYTES = 16 * 1024;

/**
 * A phone's link to a server: 4 Mbit/s each way, shared by all connections, with a round trip of
 * 40 ms. It counts the bytes that come down, headers included, by route.
 */
export async function slowLink(serverUrl: string) {
  const [up, down] = [new Direction(), new Direction()];
  const counts = new Map<string, number>();
  const listening = await listen(
    createServer({ noDelay: true }, (phone) => {
      const port = Number(new URL(serverUrl).port);
      const server = connect({ host: '127.0.0.1', port, noDelay: true });
      let route: string | undefined;
      const carried = [
        up.carry(phone, server, (bytes) => {
          const path = /^[A-Z]+ (\/[^ ?]*)\S* HTTP/.exec(bytes.toString('latin1', 0, 500))?.[1];
          if (path) route = isAppFile(path) ? undefined : path.replace(/[\w-]{20,}/g, ':id');
        }),
        down.carry(server, phone, ({ length }) => {
          if (route) counts.set(route, (counts.get(route) ?? 0) + length);
        }),
      ];
      void Promise.race(carried).finally(() => [phone, server].map((end) => end.destroy()));
    }),
  );
  return {
    ...listening,
    /** The bytes since the last call, without the app's own files, and the routes with the most. */
    takeCount() {
      const sorted = [...counts].sort(([, a], [, b]) => b - a);
      counts.clear();
      return {
        bytes: sorted.reduce((sum, [, bytes]) => sum + bytes, 0),
        largest: sorted
          .slice(0, 2)
          .map(([route, bytes]) => `${route} ${Math.round(bytes / 1000)} KB`)
          .join(', '),
      };
    },
  };
}

const isAppFile = (path: string) => path === '/' || /\.\w+$/.test(path);

/** One direction of the link. Packets queue for it in the order that they come. */
class Direction {
  #freeAt = 0;

  async carry(from: Socket, to: Socket, watch: (bytes: Buffer) => void): Promise<void> {
    let delivered: Promise<unknown> = Promise.resolve();
    try {
      for await (const bytes of from as AsyncIterable<Buffer>) {
        watch(bytes);
        for (let at = 0; at < bytes.length; at += PACKET_BYTES) {
          const packet = bytes.subarray(at, at + PACKET_BYTES);
          this.#freeAt = Math.max(this.#freeAt, performance.now()) + packet.length / BYTES_PER_MS;
          const sentInMs = this.#freeAt - performance.now();
          const arrived = setTimeout(sentInMs + ONE_WAY_MS);
          delivered = Promise.all([delivered, arrived]).then(() => to.write(packet));
          // A sender may keep about one round trip of data on the link.
          if (sentInMs > 2 * ONE_WAY_MS) await setTimeout(sentInMs - 2 * ONE_WAY_MS);
        }
      }
    } catch {
      // Either end may hang up at any time.
    }
    await delivered;
  }
}
