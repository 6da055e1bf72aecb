import { isTerminal } from '../../../protocol/task-events';
import type { HostRequest, ServerConfig, TaskRequest } from '../definitions';
import type { AccountState } from '../host-state';
import type { JournalEntry } from '../journal-entry';
import { AppCalls } from './http/app-calls';
import type { Connections } from './http/connections';
import { Endpoint } from './http/endpoint';
import type { Environment } from './environment';
import type { HeldRequest, RequestKeeper } from './http/held-request';
import { Journal } from './journal';
import { OfflineProbe } from './http/offline-probe';
import { SessionLink } from './session/session-link';
import { SessionSend } from './session/session-send';
import { TaskLink } from './task/task-link';

function endsRequest(entry: JournalEntry): boolean {
  return entry.kind === 'event'
    ? isTerminal(entry.type)
    : ['rejected', 'abandoned', 'finished'].includes(entry.kind);
}

/** One user on one server: a journal, the requests that the host holds, and a socket. */
export class Account implements RequestKeeper {
  readonly environment: Environment;
  readonly endpoint: Endpoint;
  readonly connections: Connections;
  readonly calls = new AppCalls(this);
  readonly journal: Journal;
  readonly probe: OfflineProbe;
  readonly sessions: SessionLink;
  /** In the order that they were submitted. */
  readonly requests = new Map<string, HeldRequest>();
  needsSignIn = false;
  #closed = false;
  #advancing = false;
  #again = false;

  constructor(config: ServerConfig, environment: Environment, onAppend: () => void) {
    this.environment = environment;
    this.endpoint = new Endpoint(config, environment);
    this.connections = environment.connectionsTo(config.baseUrl);
    this.journal = new Journal(onAppend);
    this.probe = new OfflineProbe(environment, this.endpoint, () => this.advance());
    this.sessions = new SessionLink(this);
  }

  get reachable(): boolean {
    return !this.needsSignIn && !this.#closed && this.probe.check();
  }

  get state(): AccountState {
    return {
      needsSignIn: this.needsSignIn,
      tokenRevision: this.endpoint.tokenRevision,
      socket: this.sessions.socket.state,
      requests: Object.fromEntries([...this.requests].map(([id, { state }]) => [id, state])),
      sessions: this.sessions.state,
    };
  }

  configure(config: ServerConfig): void {
    this.endpoint.configure(config);
    this.connections.setPolling(config.serverId, config.conversations ?? false);
    this.needsSignIn = false;
    this.retryNow(false);
  }

  submit(request: HostRequest): void {
    const held = this.requests.get(request.requestId);
    if (held) {
      if (held instanceof TaskLink && request.protocol === 'task') held.takeOver(request);
      else if (request.stopped) held.stop();
    } else if (
      !this.journal.holds((entry) => entry.stream === request.requestId && endsRequest(entry))
    ) {
      const link =
        request.protocol === 'task'
          ? new TaskLink(this, request)
          : new SessionSend(this, request, this.sessions);
      this.requests.set(request.requestId, link);
      this.probe.recheck();
    }
    this.advance();
  }

  reattach(request: TaskRequest): void {
    const held = this.requests.get(request.requestId);
    if (held instanceof TaskLink) held.reattach(request);
    else this.requests.set(request.requestId, new TaskLink(this, request));
    this.advance();
  }

  /** Lets go of a request, so that those behind it can go on. */
  release(request: HeldRequest): void {
    request.close();
    this.requests.delete(request.request.requestId);
    this.advance();
  }

  requireSignIn(): void {
    this.needsSignIn = true;
    this.retryNow(true);
  }

  networkChanged(): void {
    this.calls.dropReads();
    this.retryNow(true);
  }

  /** Ends every back-off. With `dropConnections` it also closes the open connections. */
  retryNow(dropConnections: boolean): void {
    if (dropConnections) this.probe.reset();
    else this.probe.recheck();
    for (const request of this.requests.values()) request.retryNow(dropConnections);
    this.sessions.socket.retryNow(dropConnections);
    this.advance();
  }

  /** Has every request and session take its next step, again if a step asks for that. */
  advance(): void {
    this.#again = true;
    if (this.#advancing) return;
    this.#advancing = true;
    try {
      while (this.#again) {
        this.#again = false;
        for (const request of this.requests.values()) request.advance();
        this.sessions.advance();
      }
    } finally {
      this.#advancing = false;
    }
    this.environment.changed();
  }

  close(): void {
    this.#closed = true;
    this.calls.dropReads();
    this.connections.setPolling(this.endpoint.config.serverId, false);
    this.probe.reset();
    for (const request of this.requests.values()) request.close();
    this.requests.clear();
    this.sessions.socket.want(false);
  }
}
