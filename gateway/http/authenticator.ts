import type { FastifyRequest } from 'fastify';
import { HttpError } from '../errors.ts';
import type { Access, Device } from '../store/access.ts';
import type { Caller } from '../tasks/task-service.ts';

/** `holdfast devices` revokes from another process, so open streams must be polled for that. */
const SWEEP_MS = 1000;

/** Checks tokens, and closes the open streams of a device that has been revoked. */
export class Authenticator {
  readonly #access: Access;
  readonly #devices = new WeakMap<FastifyRequest, Device | undefined>();
  readonly #streams = new Map<() => void, Device>();
  readonly #timer = setInterval(() => this.#sweep(), SWEEP_MS).unref();

  constructor(access: Access) {
    this.#access = access;
  }

  /** The device whose token a request carries, if any. */
  deviceOf(request: FastifyRequest): Device | undefined {
    if (!this.#devices.has(request)) {
      const token = /^bearer +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
      this.#devices.set(request, token ? this.#access.identify(token) : undefined);
    }
    return this.#devices.get(request);
  }

  /** Returns who is calling, or refuses the request with a 401. */
  requireCaller(request: FastifyRequest): Device & Caller {
    const device = this.deviceOf(request);
    if (!device) throw new HttpError(401, 'unauthorized', 'Pair this device, or send its token');
    return { ...device, traceId: request.id };
  }

  /** Calls `close` if the device is revoked. Returns a function that stops watching. */
  onRevoked(device: Device, close: () => void): () => void {
    this.#streams.set(close, device);
    return () => void this.#streams.delete(close);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #sweep(): void {
    for (const [close, device] of this.#streams) if (this.#access.isRevoked(device)) close();
  }
}
