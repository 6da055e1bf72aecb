import { Component, computed, inject, input } from '@angular/core';
import { defer } from 'rxjs';
import type { Side } from '../../../protocol/changes-api';
import { Picture } from '../files/picture';
import { Reading } from '../reading';
import { ReadingNotice } from '../reading-notice';
import { ChangeSource, type Listed } from './change-source';

/** A changed picture as it was, or as it became. */
@Component({
  selector: 'hf-image-side',
  imports: [Picture, ReadingNotice],
  template: `
    <p class="hint" aria-hidden="true">{{ caption() }}</p>
    <hf-reading-notice [of]="reading" />
    @if (reading.value(); as file) {
      <hf-picture [content]="file.content" [name]="caption()" />
    }
  `,
  styles: ':host { flex: 1; min-width: 0; } p { margin: 0 0 4px; }',
})
export class ImageSide {
  readonly listed = input.required<Listed>();
  readonly path = input.required<string>();
  readonly side = input.required<Side>();

  readonly #source = inject(ChangeSource);
  protected readonly caption = computed(() =>
    this.side() === 'old' ? $localize`Before` : $localize`After`,
  );
  protected readonly reading = new Reading(() => {
    const [listed, path, side] = [this.listed(), this.path(), this.side()];
    return defer(() => this.#source.side(listed, path, side));
  });
}
