import type { Clock } from './clock';
import type { Files } from './files';
import type { Connections } from './http/connections';

/** What all the accounts of a host share. */
export interface Environment {
  readonly clock: Clock;
  readonly files: Files;
  readonly online: boolean;
  readonly foreground: boolean;
  /** The connections that all the accounts on an address's origin share. */
  connectionsTo(baseUrl: string): Connections;
  /** Says that `getState` would answer differently now. */
  changed(): void;
}
