import { Injectable, signal } from '@angular/core';
import type { SharedContent } from '../../stream-host/definitions';

/** What is on its way into the composer on screen: a share from another app, or a message to edit. */
@Injectable({ providedIn: 'root' })
export class Inbox {
  readonly shared = signal<SharedContent | undefined>(undefined);
}
