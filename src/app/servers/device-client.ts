import { inject, Injectable } from '@angular/core';
import { catchError, defer, firstValueFrom, map, of, timeout } from 'rxjs';
import * as z from 'zod/mini';
import { Invitation, PairedDevice } from '../../protocol/device-api';
import { listOf } from '../../protocol/lenient';
import type { Server } from '../storage/records';
import { deviceName } from './device-name';
import { hasCode, Rest } from './rest';

const Done = z.object({});
const CURRENT = 'current';
/** Leaving a server does not wait long for one that is out of reach. */
const UNPAIR_MS = 3000;

export function listsDevices(server?: Pick<Server, 'features'>): boolean {
  return server?.features.includes('devices') ?? false;
}

const pathOf = (deviceId: string): string => `devices/${encodeURIComponent(deviceId)}`;

/** Calls the routes of a server that lists its users' devices. */
@Injectable({ providedIn: 'root' })
export class DeviceClient {
  readonly #rest = inject(Rest);

  /** A device that an earlier release paired has no name, so this one gives its own first. */
  async list(serverId: string): Promise<PairedDevice[]> {
    const devices = await this.#rest.call(serverId, 'devices', listOf(PairedDevice));
    if (!devices.some(({ current, name }) => current && !name)) return devices;
    const name = await deviceName();
    await this.rename(serverId, CURRENT, name);
    return devices.map((each) => (each.current ? { ...each, name } : each));
  }

  async rename(serverId: string, deviceId: string, name: string): Promise<void> {
    await this.#rest.call(serverId, pathOf(deviceId), Done, { name }, 'PATCH');
  }

  /** A device that is gone already counts as revoked. */
  async revoke(serverId: string, deviceId: string): Promise<void> {
    await this.#rest.call(serverId, pathOf(deviceId), Done, undefined, 'DELETE').catch((error) => {
      if (!hasCode(error, 'unknown_device')) throw error;
    });
  }

  /** Revokes this device's own token. It resolves to whether the server is known to be rid of it. */
  unpair(serverId: string): Promise<boolean> {
    return firstValueFrom(
      defer(() => this.revoke(serverId, CURRENT)).pipe(
        map(() => true),
        timeout(UNPAIR_MS),
        catchError((error: unknown) => of(hasCode(error, 'unauthorized'))),
      ),
    );
  }

  invite(serverId: string): Promise<Invitation> {
    return this.#rest.call(serverId, 'pairing-codes', Invitation, {});
  }
}
