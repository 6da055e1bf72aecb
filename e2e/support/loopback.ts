import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';

/** A server that is listening on a free port of this machine. */
export interface Listening extends AsyncDisposable {
  readonly port: number;
  /** Ends in a slash. */
  readonly url: string;
  /** Stops listening and drops every connection. */
  close(): Promise<void>;
}

/** Starts a server on a free loopback port. */
export async function listen(server: Server): Promise<Listening> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    // Peers vanish here on purpose.
    socket.on('error', () => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = async () => {
    const closed = once(server.close(), 'close');
    for (const socket of sockets) socket.destroy();
    await closed;
  };
  return { port, url: `http://127.0.0.1:${port}/`, close, [Symbol.asyncDispose]: close };
}
