import { Injectable, signal } from '@angular/core';
import type { Hit } from './hit';

/** A hit, with the words that it was found by. */
export type TappedHit = Hit & { readonly words: readonly RegExp[] };

/** The hit that was tapped last. Each tap sets a new object, so a second tap goes there again. */
@Injectable({ providedIn: 'root' })
export class SearchTarget {
  readonly hit = signal<TappedHit | undefined>(undefined);
}
