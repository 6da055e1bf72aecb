import { Component, computed, input } from '@angular/core';
import type { Hunk } from '../../../protocol/task-events';
import { fileRowsOf, type Row } from './hunk-rows';

/** Changed lines, file by file. Approvals show it, so it wraps long lines and hides no character. */
@Component({
  selector: 'hf-hunks',
  template: `
    @for (file of files(); track $index) {
      <div>
        <p class="hint">
          <bdi dir="ltr">{{ file.path }}</bdi>
          @if (file.added || file.removed) {
            <span class="counts">+{{ file.added }} −{{ file.removed }}</span>
          }
        </p>
        @if (file.blocks.length) {
          <div class="verbatim" dir="ltr" [style.--digits]="file.digits">
            @for (block of file.blocks; track $index) {
              <div
                #element
                class="block"
                [class.lazy]="!$first"
                [style.--rows]="block.length"
                (contentvisibilityautostatechange)="onNear(element, $event)"
              >
                @if ($first || reached.has(element)) {
                  @for (row of block; track $index) {
                    <div
                      [class]="row.kind"
                      [attr.data-line]="row.number"
                      [textContent]="row.text"
                    ></div>
                  }
                } @else {
                  <div [textContent]="textOf(block)"></div>
                }
              </div>
            }
          </div>
        } @else {
          <p class="hint" i18n>No line changes.</p>
        }
      </div>
    } @empty {
      <p class="hint" i18n>No line changes.</p>
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 10px;
      min-width: 0;
    }
    p {
      display: flex;
      justify-content: space-between;
      gap: 12px;
      margin: 0 0 4px;
      overflow-wrap: anywhere;
    }
    .counts {
      white-space: nowrap;
    }
    .verbatim {
      padding: 8px 0;
      font-family: var(--hf-font-mono);
      font-size: 0.75rem;
      tab-size: 4;
      white-space: break-spaces;
    }
    .lazy {
      content-visibility: auto;
      contain-intrinsic-block-size: auto calc(var(--rows) * 1lh);
    }
    /* The rest of a wrapped line is indented past the sign, so that it cannot look like a new line. */
    .block > div {
      position: relative;
      min-height: 1lh;
      padding-inline: calc((var(--digits) + 3) * 1ch) 6px;
      text-indent: -1ch;
    }
    [data-line]::before {
      content: attr(data-line);
      position: absolute;
      left: 0;
      width: calc((var(--digits) + 1) * 1ch);
      color: var(--hf-text-muted);
      text-align: right;
    }
    .added {
      background: var(--hf-accent-soft);
      color: var(--hf-accent);
    }
    .removed {
      background: var(--hf-danger-soft);
      color: var(--hf-danger);
    }
    .note {
      color: var(--hf-text-muted);
      font-family: var(--ion-font-family);
      font-style: italic;
    }
  `,
})
export class HunksView {
  readonly hunks = input.required<readonly Hunk[]>();

  protected readonly files = computed(() => fileRowsOf(this.hunks()));
  /** The blocks that have come near the screen. The others stay one text node each, which is cheap. */
  protected readonly reached = new WeakSet<Element>();

  protected onNear(block: Element, event: Event): void {
    if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) this.reached.add(block);
  }

  protected textOf(block: readonly Row[]): string {
    return block.map(({ text }) => text).join('\n');
  }
}
