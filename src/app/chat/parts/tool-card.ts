import { Component, computed, input, signal } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import {
  checkmarkCircleOutline,
  closeCircleOutline,
  removeCircleOutline,
  timeOutline,
} from 'ionicons/icons';
import { directionOf } from '../../markdown/direction';
import { plainTerminalText, Terminal } from '../../markdown/terminal-text';
import type { ToolPart } from '../../storage/reply-part';
import { DiffView } from './diff-view';
import { revealed } from './revealed';

/** One tool call. Its details are rendered only once it is opened. */
@Component({
  selector: 'hf-tool-card',
  imports: [DiffView, IonIcon],
  template: `
    @let call = tool();
    <details #card class="part" (toggle)="open.set(card.open)">
      <summary>
        <ion-icon aria-hidden="true" [class]="call.status" [icon]="statuses[call.status].icon" />
        <span class="truncate" [attr.dir]="direction()">{{ title() }}</span>
        <span class="hint">{{ statuses[call.status].text }}</span>
      </summary>
      @if (open()) {
        <div class="body">
          @if (call.input) {
            <span class="hint" i18n>Input</span>
            <pre class="verbatim">{{ shownInput() }}</pre>
          }
          @for (diff of call.diff; track $index) {
            @defer (on immediate) {
              <hf-diff-view [diff]="diff" />
            }
          }
          @if (output()) {
            <span class="hint" i18n>Output</span>
            <pre class="verbatim">{{ output() }}</pre>
          }
          @if (call.truncated) {
            <span class="hint" i18n>The server cut this short.</span>
          }
        </div>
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
    .failed {
      color: var(--hf-danger);
    }
    .truncate {
      flex: 1;
      font-weight: 500;
    }
    [open] .truncate {
      white-space: normal;
      overflow-wrap: anywhere;
    }
    .body {
      display: flex;
      flex-direction: column;
      gap: 6px;
      padding-bottom: 12px;
    }
  `,
})
export class ToolCard {
  readonly tool = input.required<ToolPart>();

  readonly #terminal = new Terminal();

  protected readonly open = signal(false);
  protected readonly title = computed(
    () => plainTerminalText(this.tool().title) || this.tool().category || $localize`Tool`,
  );
  protected readonly direction = computed(() => directionOf(this.title()));
  protected readonly shownInput = computed(() => revealed(this.tool().input ?? ''));
  protected readonly output = computed(() => this.#terminal.show(this.tool().output ?? ''));
  protected readonly statuses = {
    running: { icon: timeOutline, text: $localize`Running` },
    done: { icon: checkmarkCircleOutline, text: $localize`Done` },
    failed: { icon: closeCircleOutline, text: $localize`Error` },
    unfinished: { icon: removeCircleOutline, text: $localize`Unfinished` },
  };
}
