import { hash, randomBytes } from 'node:crypto';
import type { Pairing } from '../../src/protocol/task-api.ts';
import type { Database } from './database.ts';

/** The user of `HOLDFAST_TOKEN`, and of a pairing link that names no other. */
export const OWNER = 'owner';

const CODE_LIFE_MS = 10 * 60_000;

/** Who a token belongs to. */
export interface Device {
  readonly id: string;
  readonly user: string;
  readonly tokenHash: string;
}

const digest = (secret: string): string => hash('sha256', secret);

/** Pairing codes and tokens. Only their hashes are stored. */
export class Access {
  readonly #db: Database;
  readonly #ownerHash?: string;
  readonly #now: () => number;

  constructor(db: Database, ownerToken?: string, now = Date.now) {
    this.#db = db;
    this.#ownerHash = ownerToken?.trim() ? digest(ownerToken.trim()) : undefined;
    this.#now = now;
  }

  /** Where the gateway last said it could be reached, for `holdfast pair`. */
  get address(): string | undefined {
    return this.#db.get<{ value: string }>(`SELECT value FROM settings WHERE name = 'address'`)
      ?.value;
  }

  set address(url: string) {
    this.#db.run(`INSERT OR REPLACE INTO settings VALUES ('address', ?)`, url);
  }

  /** A code of 80 random bits that works once. */
  newCode(user: string): string {
    const code = randomBytes(10).toString('hex');
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM pairing_codes WHERE expires_at <= ?', this.#now());
      const expiry = this.#now() + CODE_LIFE_MS;
      this.#db.run('INSERT INTO pairing_codes VALUES (?, ?, ?)', digest(code), user, expiry);
    });
    return code;
  }

  /** Exchanges a code for a new device's token, and deletes the code. */
  pair(code: string): Pairing | undefined {
    return this.#db.transaction(() => {
      const spent = this.#db.get<{ user: string }>(
        'DELETE FROM pairing_codes WHERE code_hash = ? AND expires_at > ? RETURNING user',
        digest(code.trim().toLowerCase()),
        this.#now(),
      );
      if (!spent) return undefined;
      const token = `hf_${randomBytes(32).toString('base64url')}`;
      const device = [randomBytes(4).toString('hex'), spent.user, digest(token), this.#now()];
      this.#db.run('INSERT INTO devices VALUES (?, ?, ?, ?)', ...device);
      return { token, user: spent.user };
    });
  }

  identify(token: string): Device | undefined {
    return this.byTokenHash(digest(token));
  }

  byTokenHash(tokenHash: string): Device | undefined {
    if (tokenHash === this.#ownerHash) return { id: OWNER, user: OWNER, tokenHash };
    const sql = 'SELECT id, user, token_hash AS tokenHash FROM devices WHERE token_hash = ?';
    return this.#db.get(sql, tokenHash);
  }

  isRevoked({ id }: Device): boolean {
    return id !== OWNER && !this.#db.get('SELECT 1 FROM devices WHERE id = ?', id);
  }

  devices(): { id: string; user: string; createdAt: number }[] {
    return this.#db.all('SELECT id, user, created_at AS createdAt FROM devices ORDER BY 3');
  }

  /** Revokes a device's token. Returns false if there is no such device. */
  revoke(id: string): boolean {
    return this.#db.run('DELETE FROM devices WHERE id = ?', id) > 0;
  }
}
