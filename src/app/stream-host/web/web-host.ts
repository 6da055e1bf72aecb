import { WebPlugin } from '@capacitor/core';
import type { RequestRef, RestResult, StreamHostPlugin } from '../definitions';
import { sessionOf } from '../journal-entry';
import { Account } from './account';
import type { Clock } from './clock';
import type { Environment } from './environment';
import type { Files } from './files';
import { Connections } from './http/connections';
import type { HeldRequest } from './http/held-request';
import { SessionSend } from './session/session-send';

const HINT_MS = 100;

type Options<Method extends keyof StreamHostPlugin> = Parameters<StreamHostPlugin[Method]>[0];
type Result<Method extends keyof StreamHostPlugin> = ReturnType<StreamHostPlugin[Method]>;

/** The `StreamHost` plugin on `fetch` and `WebSocket`. */
export class WebHost extends WebPlugin implements StreamHostPlugin, Environment {
  readonly files: Files;
  readonly clock: Clock;
  online = true;
  foreground = true;
  readonly #accounts = new Map<string, Account>();
  readonly #connectionsByOrigin = new Map<string, Connections>();
  /** The hints sent in the last 100 ms, and whether each is due again. */
  readonly #recentHints = new Map<string, boolean>();

  constructor(files: Files, clock: Clock) {
    super();
    this.files = files;
    this.clock = clock;
  }

  setOnline(online: boolean): void {
    this.online = online;
    for (const account of this.#accounts.values()) account.networkChanged();
    this.changed();
  }

  setForeground(foreground: boolean): void {
    this.foreground = foreground;
    for (const account of this.#accounts.values()) {
      if (foreground) account.retryNow(false);
      else account.advance();
    }
  }

  connectionsTo(baseUrl: string): Connections {
    const { origin } = new URL(baseUrl);
    const connections = this.#connectionsByOrigin.get(origin) ?? new Connections(this.clock);
    this.#connectionsByOrigin.set(origin, connections);
    return connections;
  }

  changed(): void {
    this.#hint('stateChanged');
  }

  async configure(config: Options<'configure'>): Promise<void> {
    const { serverId } = config;
    const account =
      this.#accounts.get(serverId) ??
      new Account(config, this, () => this.#hint('journalAdvanced', serverId));
    this.#accounts.set(serverId, account);
    account.configure(config);
  }

  async getTokens({ serverId }: Options<'getTokens'>): Result<'getTokens'> {
    return this.#account(serverId).endpoint.tokens;
  }

  async remember(): Promise<void> {
    throw this.unavailable('In a browser the app keeps the tokens');
  }

  async getRemembered(): Result<'getRemembered'> {
    return {};
  }

  async forget({ serverId }: Options<'forget'>): Promise<void> {
    this.#accounts.get(serverId)?.close();
    this.#accounts.delete(serverId);
    this.changed();
  }

  async request(call: Options<'request'>): Promise<RestResult> {
    return this.#account(call.serverId).calls.request(call);
  }

  async submit({ request }: Options<'submit'>): Promise<void> {
    this.#account(request.serverId).submit(request);
  }

  async reattach({ request }: Options<'reattach'>): Promise<void> {
    this.#account(request.serverId).reattach(request);
  }

  async stop({ serverId, stream, executionId }: Options<'stop'>): Promise<void> {
    this.#change(serverId, ({ sessions, requests, probe }) => {
      probe.recheck();
      const sessionId = sessionOf(stream);
      if (sessionId === undefined) requests.get(stream)?.stop();
      else sessions.follow(sessionId).stop(executionId);
      sessions.socket.retryNow(false);
    });
  }

  async answer({ serverId, stream, answer }: Options<'answer'>): Promise<void> {
    this.#change(serverId, ({ sessions, requests, probe }) => {
      probe.recheck();
      const sessionId = sessionOf(stream);
      (sessionId === undefined ? requests.get(stream) : sessions.follow(sessionId))?.answer(answer);
      sessions.socket.retryNow(false);
    });
  }

  async retry(request: RequestRef): Promise<void> {
    this.#withRequest(request, (held) => held.is('unconfirmed') || held.restart());
    this.#change(request.serverId, ({ sessions }) => sessions.socket.retryNow(false));
  }

  async resend(request: RequestRef): Promise<void> {
    this.#withRequest(request, (held) => held instanceof SessionSend && held.resend());
  }

  async discard(request: RequestRef): Promise<void> {
    this.#withRequest(request, (held, account) => account.release(held));
  }

  async subscribe({ serverId, sessionId }: Options<'subscribe'>): Promise<void> {
    this.#change(serverId, ({ sessions }) => (sessions.follow(sessionId).subscribed = true));
  }

  async unsubscribe({ serverId, sessionId }: Options<'unsubscribe'>): Promise<void> {
    this.#change(serverId, ({ sessions }) => (sessions.follow(sessionId).subscribed = false));
  }

  async untrack({ serverId, sessionId }: Options<'untrack'>): Promise<void> {
    this.#change(serverId, ({ sessions }) => sessions.untrack(sessionId));
  }

  async readJournal({ serverId, after, through }: Options<'readJournal'>): Result<'readJournal'> {
    return this.#account(serverId).journal.read(after, through);
  }

  async getJournalHead({ serverId }: Options<'getJournalHead'>): Result<'getJournalHead'> {
    return { head: this.#account(serverId).journal.head };
  }

  async acknowledge({ serverId, through }: Options<'acknowledge'>): Promise<void> {
    this.#change(serverId, ({ journal }) => journal.acknowledge(through));
  }

  async getState(): Result<'getState'> {
    const accounts = Object.fromEntries([...this.#accounts].map(([id, { state }]) => [id, state]));
    return { online: this.online, accounts, mode: 'plain' };
  }

  async setVisibleConversation(): Promise<void> {
    // In a browser the app raises the notifications, and it knows what is on screen.
  }

  async writeAttachment({ id, offset, base64, last }: Options<'writeAttachment'>): Promise<void> {
    await this.files.write(
      id,
      offset,
      Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)),
      last,
    );
  }

  async getAttachmentUrl({ id, type }: Options<'getAttachmentUrl'>): Result<'getAttachmentUrl'> {
    const file = await this.files.read(id);
    return { url: file && URL.createObjectURL(new Blob([file], { type })) };
  }

  async downloadAttachment({
    serverId,
    id,
    path,
  }: Options<'downloadAttachment'>): Promise<RestResult> {
    return this.#account(serverId).calls.download(id, path);
  }

  async openAttachment(): Promise<void> {
    throw this.unavailable('A browser downloads the file instead');
  }

  shareAttachment(): Promise<void> {
    return this.openAttachment();
  }

  pruneAttachments({ keep }: Options<'pruneAttachments'>): Promise<void> {
    return this.files.prune(keep);
  }

  async takeShared(): Result<'takeShared'> {
    return {};
  }

  async takeTap(): Result<'takeTap'> {
    return {};
  }

  async getPush(): Result<'getPush'> {
    return { distributors: [], registrations: {} };
  }

  async registerPush(): Promise<void> {
    throw this.unavailable('A browser has its own push service');
  }

  unregisterPush(): Promise<void> {
    return this.registerPush();
  }

  #account(serverId: string): Account {
    const account = this.#accounts.get(serverId);
    if (!account) throw new Error('Unknown server');
    return account;
  }

  #change(serverId: string, change: (account: Account) => unknown): void {
    const account = this.#account(serverId);
    change(account);
    account.advance();
  }

  #withRequest(
    { serverId, requestId }: RequestRef,
    change: (held: HeldRequest, account: Account) => unknown,
  ): void {
    this.#change(serverId, (account) => {
      const held = account.requests.get(requestId);
      if (held) change(held, account);
    });
  }

  /** Sends a hint at once, and its repeats at most every 100 ms. */
  #hint(event: string, serverId?: string): void {
    const key = `${event} ${serverId}`;
    if (this.#recentHints.has(key)) return void this.#recentHints.set(key, true);
    this.#recentHints.set(key, false);
    queueMicrotask(() => this.notifyListeners(event, { serverId }));
    this.clock.after(HINT_MS, () => {
      const due = this.#recentHints.get(key);
      this.#recentHints.delete(key);
      if (due) this.#hint(event, serverId);
    });
  }
}
