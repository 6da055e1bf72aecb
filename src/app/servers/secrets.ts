import { inject, Injectable } from '@angular/core';
import { SecureStorage } from '@aparajita/capacitor-secure-storage';
import { Capacitor } from '@capacitor/core';
import type { Tokens } from '../stream-host/definitions';
import { STREAM_HOST } from '../stream-host/stream-host';

/** A server's tokens and extra headers. The headers are secret too, since they often hold a password. */
export interface Credentials extends Tokens {
  readonly headers: Readonly<Record<string, string>>;
}

/**
 * Keeps credentials in the host's vault on Android, and in the origin's storage in a browser. The
 * first Android release kept them with the storage plugin too.
 */
@Injectable({ providedIn: 'root' })
export class Secrets {
  readonly #host = inject(STREAM_HOST);
  readonly #hasVault = Capacitor.isNativePlatform();

  /** Unreadable credentials, as when their key is lost, come back empty and lead to sign-in. */
  async get(serverId: string): Promise<Credentials> {
    const { config } = await this.#host.getRemembered({ serverId });
    if (config)
      return { token: config.token, refreshToken: config.refreshToken, headers: config.headers };
    const stored = await this.#fromPlugin(serverId);
    return stored ? JSON.parse(stored) : { headers: {} };
  }

  /** The host must have been configured with them first. */
  set(serverId: string, credentials: Credentials): Promise<void> {
    return this.#hasVault
      ? this.#putInVault(serverId)
      : SecureStorage.setItem(serverId, JSON.stringify(credentials));
  }

  /** Moves an open account's credentials from the plugin to the vault. If that fails, they stay. */
  async migrate(serverId: string): Promise<void> {
    if (this.#hasVault && (await this.#fromPlugin(serverId)))
      await this.#putInVault(serverId).catch(console.error);
  }

  /** The vault's copy goes when the host forgets the account. */
  delete(serverId: string): Promise<void> {
    return SecureStorage.removeItem(serverId);
  }

  async #putInVault(serverId: string): Promise<void> {
    await this.#host.remember({ serverId });
    await this.delete(serverId);
  }

  #fromPlugin(serverId: string): Promise<string | null> {
    return SecureStorage.getItem(serverId).catch(() => null);
  }
}
