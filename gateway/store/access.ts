import { hash, randomBytes } from 'node:crypto';
import type { Pairing } from '../../src/protocol/task-api.ts';
import type { Database } from './database.ts';

/** The user of `HOLDFAST_TOKEN`, and of a pairing link that names no other. */
export const OWNER = 'owner';

export const CODE_LIFE_MS = 10 * 60_000;
/** A device's last use is stored at most this often, since each write is flushed. */
const USE_STEP_MS = 60_000;

/** Who a token belongs to. */
export interface Device {
  readonly id: string;
  readonly user: string;
  readonly tokenHash: string;
}

/** A device as its user sees it. */
export interface DeviceRecord {
  readonly id: string;
  readonly user: string;
  readonly name: string;
  readonly createdAt: number;
  readonly lastUsedAt: number | null;
}

const digest = (secret: string): string => hash('sha256', secret);

/** Pairing codes and tokens. Only their hashes are stored. */
export class Access {
  readonly #db: Database;
  readonly #ownerHash?: string;
  readonly #now: () => number;
  /** When each device's use was last noted. */
  readonly #noted = new Map<string, number>();

  constructor(db: Database, ownerToken?: string, now = (): number => Date.now()) {
    this.#db = db;
    this.#ownerHash = ownerToken?.trim() ? digest(ownerToken.trim()) : undefined;
    this.#now = now;
  }

  /** The gateway's `--url`, or else where it listens. It is stored for `holdfast pair`. */
  get address(): string | undefined {
    return this.#db.get<{ value: string }>(`SELECT value FROM settings WHERE name = 'address'`)
      ?.value;
  }

  set address(url: string) {
    this.#db.run(`INSERT OR REPLACE INTO settings VALUES ('address', ?)`, url);
  }

  /** A code of 80 random bits that works once. It dies with the device that it was `madeBy`. */
  newCode(user: string, madeBy?: string): string {
    const code = randomBytes(10).toString('hex');
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM pairing_codes WHERE expires_at <= ?', this.#now());
      const expiry = this.#now() + CODE_LIFE_MS;
      const row = [digest(code), user, expiry, madeBy ?? null];
      this.#db.run('INSERT INTO pairing_codes VALUES (?, ?, ?, ?)', ...row);
    });
    return code;
  }

  /** Exchanges a code for a new device's token, and deletes the code. */
  pair(code: string, name = ''): Pairing | undefined {
    return this.#db.transaction(() => {
      const spent = this.#db.get<{ user: string }>(
        'DELETE FROM pairing_codes WHERE code_hash = ? AND expires_at > ? RETURNING user',
        digest(code.trim().toLowerCase()),
        this.#now(),
      );
      if (!spent) return undefined;
      const token = `hf_${randomBytes(32).toString('base64url')}`;
      const device = [randomBytes(4).toString('hex'), spent.user, digest(token), this.#now()];
      this.#db.run('INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)', ...device, name, this.#now());
      return { token, user: spent.user };
    });
  }

  /** Finds a token's device, and notes that it is in use. */
  identify(token: string): Device | undefined {
    const device = this.byTokenHash(digest(token));
    if (device) this.#noteUse(device);
    return device;
  }

  byTokenHash(tokenHash: string): Device | undefined {
    if (tokenHash === this.#ownerHash) return { id: OWNER, user: OWNER, tokenHash };
    const sql = 'SELECT id, user, token_hash AS tokenHash FROM devices WHERE token_hash = ?';
    return this.#db.get(sql, tokenHash);
  }

  isRevoked({ id }: Device): boolean {
    return id !== OWNER && !this.#db.get('SELECT 1 FROM devices WHERE id = ?', id);
  }

  /** One user's devices, or everyone's, oldest first. */
  devices(user?: string): DeviceRecord[] {
    return this.#db.all(
      `SELECT id, user, name, created_at AS createdAt, last_used_at AS lastUsedAt FROM devices
       WHERE user = coalesce(?, user) ORDER BY created_at`,
      user ?? null,
    );
  }

  rename(id: string, name: string): void {
    this.#db.run('UPDATE devices SET name = ? WHERE id = ?', name, id);
  }

  /** Revokes a device's token. Returns false if there is no such device. */
  revoke(id: string): boolean {
    return this.#db.run('DELETE FROM devices WHERE id = ?', id) > 0;
  }

  #noteUse({ id }: Device): void {
    const now = this.#now();
    if (id === OWNER || Math.abs(now - (this.#noted.get(id) ?? 0)) < USE_STEP_MS) return;
    this.#noted.set(id, now);
    try {
      this.#db.run('UPDATE devices SET last_used_at = ? WHERE id = ?', now, id);
    } catch {
      // A full disk must not turn away a Stop.
    }
  }
}
