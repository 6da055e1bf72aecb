import { Component, computed, input } from '@angular/core';
import type { Hunk } from '../../../protocol/task-events';
import { CodeBlock } from './code-block';
import { blocksOf } from './code-lines';
import { NearScreen } from './near-screen';

export const LINE_PX = 24;

/** The lines of a hunk, or of a whole file. Only those near the screen are rendered. */
@Component({
  selector: 'hf-code-view',
  imports: [CodeBlock, NearScreen],
  template: `
    @for (each of blocks(); track each.block) {
      <div #place="hfNearScreen" [hfNearScreen]="each.height" [eager]="each.holdsTarget">
        @if (place.reached()) {
          <hf-code-block
            [block]="each.block"
            [path]="hunk().path"
            [split]="split()"
            [target]="target()"
          />
        }
      </div>
    }
  `,
  styles: ':host { display: block; }',
})
export class CodeView {
  readonly hunk = input.required<Hunk>();
  /** Whether the old and the new side stand next to each other. */
  readonly split = input(false);
  /** The number of a line to scroll to. */
  readonly target = input<number>();

  readonly #blocks = computed(() => blocksOf(this.hunk()));
  protected readonly blocks = computed(() =>
    this.#blocks().map((block) => {
      const lines = block.flat();
      const holdsTarget = lines.some((line) => line.new === (this.target() ?? 0));
      return { block, height: lines.length * LINE_PX, holdsTarget };
    }),
  );
}
