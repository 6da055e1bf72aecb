import type { Endpoint } from './endpoint';
import type { Environment } from './environment';
import type { Journal } from './journal';

/** An account, as its parts see it. */
export interface AccountContext {
  readonly environment: Environment;
  readonly endpoint: Endpoint;
  readonly journal: Journal;
  readonly needsSignIn: boolean;
  /** Whether an attempt is worth making. */
  readonly reachable: boolean;
  requireSignIn(): void;
  /** Lets everything take its next step. */
  advance(): void;
}
