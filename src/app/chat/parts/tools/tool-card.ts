import { Component, computed, input, model } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import {
  checkmarkCircleOutline,
  closeCircleOutline,
  handLeftOutline,
  removeCircleOutline,
  timeOutline,
} from 'ionicons/icons';
import { directionOf } from '../../../markdown/direction';
import { plainTerminalText } from '../../../markdown/terminal-text';
import type { ToolPart } from '../../../storage/reply-part';
import type { ToolOwner } from '../../../tasks/view/tool-bodies';
import { ToolBody } from './tool-body';

/** How much of the output's end is read to find its last line. */
const LAST_LINE_CHARS = 500;

/** One tool call. Its details are fetched and rendered only once it is opened. */
@Component({
  selector: 'hf-tool-card',
  imports: [IonIcon, ToolBody],
  template: `
    @let call = tool();
    @let status = waiting() && call.status === 'running' ? 'waiting' : call.status;
    <details #card class="part" [open]="open()" (toggle)="open.set(card.open)">
      <summary>
        <ion-icon aria-hidden="true" [class]="status" [icon]="statuses[status].icon" />
        <span class="row-text">
          <span class="title" [attr.dir]="direction()">{{ title() }}</span>
          @if (!open() && lastLine()) {
            <samp class="hint truncate">{{ lastLine() }}</samp>
          }
        </span>
        @if (call.exitCode) {
          <span class="hint" i18n>Exit code {{ call.exitCode }}</span>
        } @else {
          <span class="hint">{{ statuses[status].text }}</span>
        }
      </summary>
      @if (open()) {
        <hf-tool-body [tool]="call" [owner]="owner()" />
      }
    </details>
  `,
  styles: `
    ion-icon {
      color: var(--hf-text-muted);
      font-size: 18px;
    }
    .done {
      color: var(--hf-accent);
    }
    .waiting {
      color: var(--hf-attention);
    }
    .failed {
      color: var(--hf-danger);
    }
    .row-text {
      padding-block: 8px;
      font-weight: 500;
    }
    summary > .hint {
      flex: none;
    }
    samp {
      font: 0.75rem/1.5 var(--hf-font-mono);
    }
    details:not([open]) .title {
      display: -webkit-box;
      overflow: hidden;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
    }
  `,
})
export class ToolCard {
  readonly tool = input.required<ToolPart>();
  readonly owner = input.required<ToolOwner>();
  /** Whether it waits for the user's approval. */
  readonly waiting = input(false);
  readonly open = model(false);

  protected readonly title = computed(
    () => plainTerminalText(this.tool().title) || this.tool().category || $localize`Tool`,
  );
  protected readonly direction = computed(() => directionOf(this.title()));
  /** What a running command printed last, so that its progress shows while the card is closed. */
  protected readonly lastLine = computed(() => {
    const { status, output, outputTail } = this.tool();
    if (status !== 'running') return '';
    const end = plainTerminalText((outputTail ?? output ?? '').slice(-LAST_LINE_CHARS));
    return end.trimEnd().split('\n').at(-1) ?? '';
  });
  protected readonly statuses = {
    waiting: { icon: handLeftOutline, text: $localize`Needs approval` },
    running: { icon: timeOutline, text: $localize`Running` },
    done: { icon: checkmarkCircleOutline, text: $localize`Done` },
    failed: { icon: closeCircleOutline, text: $localize`Error` },
    unfinished: { icon: removeCircleOutline, text: $localize`Unfinished` },
  };
}
