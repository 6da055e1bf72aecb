import { Component, computed, input } from '@angular/core';
import { structuredPatch } from 'jsdiff';
import type { FileDiff } from '../../protocol/task-events';

/** Past this many changed lines, the old file is shown as removed and the new one as added. */
const MOST_EDITS = 1000;

/** One file's change, as a unified diff. */
@Component({
  selector: 'hf-diff-view',
  template: `
    <p class="hint">{{ diff().path }}</p>
    <div class="verbatim">
      @for (line of lines(); track $index) {
        <div [class.added]="line[0] === '+'" [class.removed]="line[0] === '-'">{{ line }}</div>
      }
    </div>
  `,
  styles: `
    p {
      margin: 0 0 4px;
      overflow-wrap: anywhere;
    }
    .verbatim {
      padding-inline: 0;
      font-family: var(--hf-font-mono);
    }
    .verbatim > div {
      padding-inline: 12px;
    }
    .added {
      background: var(--hf-accent-soft);
      color: var(--hf-accent);
    }
    .removed {
      background: var(--hf-danger-soft);
      color: var(--hf-danger);
    }
  `,
})
export class DiffView {
  readonly diff = input.required<FileDiff>();

  protected readonly lines = computed(() => {
    const { old_text: before = '', new_text: after } = this.diff();
    const patch = structuredPatch('', '', before, after, '', '', {
      context: 3,
      maxEditLength: MOST_EDITS,
    });
    const all = (mark: string, text: string): string[] =>
      text ? text.split('\n').map((line) => mark + line) : [];
    if (!patch) return [...all('-', before), ...all('+', after)];
    return patch.hunks.flatMap(({ lines }, at) => [
      ...(at ? ['⋯'] : []),
      ...lines.filter((line) => line[0] !== '\\'),
    ]);
  });
}
