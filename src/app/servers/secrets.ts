import { Injectable } from '@angular/core';
import { SecureStorage } from '@aparajita/capacitor-secure-storage';
import type { Tokens } from '../stream-host/definitions';

/** What lets the app in to a server. Headers count, because a proxy's are often a password. */
export interface Credentials extends Tokens {
  readonly headers: Readonly<Record<string, string>>;
}

/** Keeps credentials under a Keystore key on Android, and in the origin's storage in a browser. */
@Injectable({ providedIn: 'root' })
export class Secrets {
  /** Empty when they cannot be read, as after a restore on another phone: the server then asks for sign-in. */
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
