import type { Connections } from './connections';
import type { Endpoint } from './endpoint';
import type { Environment } from '../environment';
import type { Journal } from '../journal';
import type { OfflineProbe } from './offline-probe';

/** An account, as its parts see it. */
export interface AccountContext {
  readonly environment: Environment;
  readonly endpoint: Endpoint;
  readonly connections: Connections;
  readonly journal: Journal;
  readonly probe: OfflineProbe;
  readonly needsSignIn: boolean;
  /** Whether an attempt is worth making. With no network, reading this starts a probe. */
  readonly reachable: boolean;
  requireSignIn(): void;
  /** Has every request and session take its next step. */
  advance(): void;
}
