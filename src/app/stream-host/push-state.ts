import type { PushAddress } from '../../protocol/push-api';

/** An app that carries UnifiedPush messages. Its id is its package. */
export interface Distributor {
  readonly id: string;
  readonly name: string;
}

/** Why a distributor gave no address, or `unregistered` if it took one back. */
export type PushFailure = 'network' | 'refused' | 'unregistered';

/** With neither an address nor a failure, the distributor has not answered yet. */
export interface PushRegistration {
  readonly distributor: string;
  readonly address?: PushAddress;
  readonly failure?: PushFailure;
}

export interface PushState {
  readonly distributors: readonly Distributor[];
  /** By server id. */
  readonly registrations: Readonly<Record<string, PushRegistration>>;
}
