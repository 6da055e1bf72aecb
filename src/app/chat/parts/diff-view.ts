import { Component, computed, input } from '@angular/core';
import type { FileDiff, Hunk } from '../../../protocol/task-events';
import { hunksOf } from './hunks-of';
import { HunksView } from './hunks-view';

/** One file's change, as a unified diff. */
@Component({
  selector: 'hf-diff-view',
  imports: [HunksView],
  template: `
    <hf-hunks [hunks]="hunks()" />
    @if (diff().old_text === undefined && !diff().new_text && !diff().hunks) {
      <span class="hint" i18n>The file is new and empty.</span>
    }
  `,
})
export class DiffView {
  readonly diff = input.required<FileDiff>();

  protected readonly hunks = computed((): Hunk[] => {
    const diff = this.diff();
    const hunks = diff.hunks ?? hunksOf(diff);
    // A hunk with no lines still names the file.
    return hunks.length ? hunks : [{ path: diff.path, old_start: 1, new_start: 1, lines: [] }];
  });
}
