import { Injectable, signal } from '@angular/core';
import type { SharedContent } from '../../stream-host/definitions';

/** Holds content for the composer to pick up: a share from another app, or a message to edit. */
@Injectable({ providedIn: 'root' })
export class Inbox {
  readonly shared = signal<SharedContent | undefined>(undefined);
}
