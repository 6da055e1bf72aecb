import { Injectable } from '@angular/core';
import { SecureStorage } from '@aparajita/capacitor-secure-storage';
import type { Tokens } from '../stream-host/definitions';

/** A server's tokens and extra headers. The headers are secret too, since they often hold a password. */
export interface Credentials extends Tokens {
  readonly headers: Readonly<Record<string, string>>;
}

/** Keeps credentials under a Keystore key on Android, and in the origin's storage in a browser. */
@Injectable({ providedIn: 'root' })
export class Secrets {
  /** Unreadable credentials, as after a restore to another phone, come back empty and lead to sign-in. */
  async get(serverId: string): Promise<Credentials> {
    const stored = await SecureStorage.getItem(serverId).catch(() => null);
    return stored ? JSON.parse(stored) : { headers: {} };
  }

  set(serverId: string, credentials: Credentials): Promise<void> {
    return SecureStorage.setItem(serverId, JSON.stringify(credentials));
  }

  delete(serverId: string): Promise<void> {
    return SecureStorage.removeItem(serverId);
  }
}
