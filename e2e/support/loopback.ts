import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';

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

/** A port for a program that cannot choose its own. */
export async function freePort(): Promise<number> {
  await using listening = await listen(createServer());
  return listening.port;
}

/** Waits until a program that the test has started takes connections. */
export async function answersOn(port: number): Promise<void> {
  for (let tries = 600; ; await setTimeout(50)) {
    const socket = connect(port, '127.0.0.1');
    try {
      return void (await once(socket, 'connect'));
    } catch (error) {
      if (--tries === 0) throw error;
    } finally {
      socket.destroy();
    }
  }
}
