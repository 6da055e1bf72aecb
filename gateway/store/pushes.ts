import type { PushAddress } from '../../src/protocol/push-api.ts';
import type { Database } from './database.ts';

/** Where one token's pushes go. */
export interface Subscription {
  readonly tokenHash: string;
  readonly endpoint: string;
  readonly p256dh: string;
  readonly auth: string;
}

/** A push that a subscription is owed. It holds no text, so a deleted conversation leaves none here. */
export interface DuePush extends Subscription {
  readonly id: number;
  readonly taskSeq: number;
  /** Null for a task's result. */
  readonly askId: string | null;
  /** The revision of the event, which a `read_rev` must reach for a result to count as read. */
  readonly rev: number;
  readonly createdAt: number;
  /** How many times in a row the push service has failed, and when it may be tried again. */
  readonly failures: number;
  readonly retryAt: number;
}

const ADDRESS = 'token_hash AS tokenHash, endpoint, p256dh, auth';

/** Stores push subscriptions, and the pushes that have not been delivered yet. */
export class Pushes {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The gateway's signing keys. They are made with `create` at the first call. */
  keys<Keys>(create: () => Keys): Keys {
    const sql = `SELECT value FROM settings WHERE name = 'vapid'`;
    const stored = this.#db.get<{ value: string }>(sql);
    if (stored) return JSON.parse(stored.value);
    const keys = create();
    this.#db.run(`INSERT INTO settings VALUES ('vapid', ?)`, JSON.stringify(keys));
    return keys;
  }

  /** Replaces a token's subscription. What the old one was owed goes to the new one. */
  subscribe(tokenHash: string, user: string, { endpoint, keys }: PushAddress): void {
    this.#db.transaction(() => {
      // A browser that is paired again keeps its endpoint, and would hear everything twice.
      this.#db.run(
        'DELETE FROM push_subscriptions WHERE user = ? AND endpoint = ? AND token_hash != ?',
        ...[user, endpoint, tokenHash],
      );
      this.#db.run(
        `INSERT INTO push_subscriptions (token_hash, user, endpoint, p256dh, auth)
         VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET endpoint = ?3, p256dh = ?4, auth = ?5,
           failures = iif(endpoint = ?3, failures, 0), retry_at = iif(endpoint = ?3, retry_at, 0)`,
        ...[tokenHash, user, endpoint, keys.p256dh, keys.auth],
      );
    });
  }

  /** With `endpoint`, a subscription that has moved elsewhere meanwhile is kept. */
  unsubscribe(tokenHash: string, endpoint?: string): void {
    this.#db.run(
      'DELETE FROM push_subscriptions WHERE token_hash = ? AND endpoint = coalesce(?, endpoint)',
      ...[tokenHash, endpoint ?? null],
    );
  }

  subscriptionOf(tokenHash: string): Subscription | undefined {
    const sql = `SELECT ${ADDRESS} FROM push_subscriptions WHERE token_hash = ?`;
    return this.#db.get(sql, tokenHash);
  }

  subscriptions(): Subscription[] {
    return this.#db.all(`SELECT ${ADDRESS} FROM push_subscriptions`);
  }

  /** Owes a push to each of a user's subscriptions. It belongs in the transaction of its event. */
  enqueue(task: { seq: number; user: string }, rev: number, askId?: string): void {
    this.#db.run(
      `INSERT INTO due_pushes (token_hash, task_seq, ask_id, rev, created_at)
       SELECT token_hash, ?, ?, ?, ? FROM push_subscriptions WHERE user = ?`,
      ...[task.seq, askId ?? null, rev, Date.now(), task.user],
    );
  }

  /** The oldest push that each subscription is owed. */
  next(): DuePush[] {
    return this.#db.all(
      `SELECT min(id) AS id, task_seq AS taskSeq, ask_id AS askId, rev, created_at AS createdAt,
         failures, retry_at AS retryAt, ${ADDRESS}
       FROM due_pushes JOIN push_subscriptions USING (token_hash) GROUP BY token_hash`,
    );
  }

  remove({ id }: DuePush): void {
    this.#db.run('DELETE FROM due_pushes WHERE id = ?', id);
  }

  /** Records how a subscription's push service is doing. */
  setBackoff({ tokenHash, endpoint }: Subscription, failures: number, retryAt: number): void {
    this.#db.run(
      `UPDATE push_subscriptions SET failures = ?, retry_at = ?
       WHERE token_hash = ? AND endpoint = ?`,
      ...[failures, retryAt, tokenHash, endpoint],
    );
  }
}
