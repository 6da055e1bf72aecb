import type { Clock } from './clock';
import type { Files } from './files';
import type { StreamSlots } from './task/stream-slots';

/** What all the accounts of a host share. */
export interface Environment {
  readonly clock: Clock;
  readonly files: Files;
  readonly slots: StreamSlots;
  readonly online: boolean;
  readonly foreground: boolean;
  /** Says that `getState` would answer differently now. */
  changed(): void;
}
