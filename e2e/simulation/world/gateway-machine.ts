import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { Server } from 'node:http';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import type { Agent } from '../../../gateway/agents/agent.ts';
import { AgentRegistry } from '../../../gateway/agents/agent-registry.ts';
import { startGateway } from '../../../gateway/gateway.ts';
import type { Services } from '../../../gateway/services.ts';
import { simulate } from '../platform/time.ts';
import type { Call } from './link.ts';
import { Process, type Machine, type World } from './world.ts';

const RESTART_MS = [200, 20_000] as const;

const servers = new WeakMap<Process, Server>();

// Connections come from a `Link`, so no port is opened.
simulate(Server.prototype, 'listen', function (process) {
  servers.set(process, this);
  this.address = () => ({ address: '127.0.0.1', family: 'IPv4', port: 8787 });
  process.after(0, () => this.emit('listening'));
  process.onDeath(() => this.close());
});

/** The real gateway on its real store. It is started again a while after each death. */
export class GatewayMachine implements Machine {
  readonly name = 'gateway';
  skew = 0;
  diskFull = false;
  diesIn?: number;
  process!: Process;
  /** Undefined while it is down. */
  services?: Services;
  /** Told of each request as it arrives. */
  onCall?: (call: Call) => void;
  #lives = 0;
  readonly #sockets = new Map<Duplex, () => void>();
  readonly data: string;
  readonly #backup: string;

  constructor(
    readonly world: World,
    root: string,
    readonly folder: string,
    readonly agent: Agent,
  ) {
    [this.data, this.#backup] = [join(root, 'data'), join(root, 'backup')];
    mkdirSync(this.data);
  }

  async start(): Promise<void> {
    const process = (this.process = new Process(this.world, this, this.#lives++));
    process.onDeath(() => {
      this.services = undefined;
      for (const [socket, reset] of this.#sockets) reset(void socket.destroy());
      this.#sockets.clear();
      this.world.outside.after(process.dice.span(...RESTART_MS), () => void this.start());
    });
    const { agent, folder, data } = this;
    const options = {
      ...{ host: '127.0.0.1', port: 8787, data, origins: [], logger: false },
      ...{ retentionMs: 30 * 86_400_000, idleMs: 90_000, heartbeatMs: 15_000 },
      registry: new AgentRegistry([{ id: 'agent', name: 'Agent', agent, folder, roots: [] }]),
      push: { origins: [], delayMs: 5000 },
    };
    try {
      const { services } = await process.run(() => startGateway(options));
      if (process.alive) this.services = services;
      this.world.log(this.name, 'is up');
    } catch (error) {
      if (!this.diskFull) this.world.threw(process, error);
      process.kill();
    }
  }

  /** Returns false if it is down. `reset` is called if it dies with the connection open. */
  accept(call: Call, socket: Duplex, reset: () => void): boolean {
    if (!this.services) return false;
    this.onCall?.(call);
    const own = this.process.run(() => inProcess(socket, this.process));
    this.#sockets.set(socket, reset);
    socket.on('close', () => this.#sockets.delete(socket));
    this.process.run(() => servers.get(this.process)!.emit('connection', own));
    return true;
  }

  hangUp(socket: Duplex): void {
    socket.destroy();
  }

  /** Copies the store as a crash would leave it, which is what a snapshot of the disk does. */
  backUp(): void {
    rmSync(this.#backup, { recursive: true, force: true });
    // Closing a copy of one of these would drop this real process's locks on it.
    cpSync(this.data, this.#backup, {
      recursive: true,
      filter: (path) => !/(\.lock|-shm)/.test(path),
    });
  }

  restore(): void {
    this.process.kill();
    rmSync(this.data, { recursive: true });
    cpSync(this.#backup, this.data, { recursive: true });
  }
}

/** A socket's events run in the process that wrote to it, so this hands them to the one that reads. */
function inProcess(socket: Duplex, process: Process): Duplex {
  const own = new Duplex({
    read: () => undefined,
    write: (bytes, _, done) => done(void (process.alive && socket.write(bytes))),
    final: (done) => done(void socket.end()),
    destroy: (error, done) => done(void (error && socket.destroy())),
  });
  socket.on('data', (bytes) => process.alive && process.run(() => own.push(bytes)));
  socket.on('close', () => process.alive && process.run(() => own.destroy()));
  own.on('close', () => socket.end(() => socket.destroy()));
  process.release(() => own.destroy());
  return Object.assign(own, { remoteAddress: '127.0.0.1' });
}
