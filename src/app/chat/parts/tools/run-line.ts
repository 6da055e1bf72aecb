import { Component, computed, input, output } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { layersOutline } from 'ionicons/icons';
import type { ToolPart } from '../../../storage/reply-part';
import { runWords } from './run-words';

/** The one line that a long run of tool calls folds into. */
@Component({
  selector: 'hf-run-line',
  imports: [IonIcon],
  template: `
    <button class="row part disclosure" [attr.aria-expanded]="open()" (click)="toggled.emit()">
      <ion-icon aria-hidden="true" [icon]="icon" />
      <span class="row-text">{{ words() }}</span>
      @if (failures(); as count) {
        <span class="failures" i18n>{{ count }} failed</span>
      }
    </button>
  `,
  styles: `
    .row {
      display: flex;
      gap: 8px;
      min-height: 46px;
      border: 1px solid var(--hf-border);
      border-radius: var(--hf-radius);
      background-color: var(--hf-raised);
      font-size: 0.875rem;
      font-weight: 500;
    }
    .row > ion-icon {
      font-size: 18px;
    }
    .failures {
      color: var(--hf-danger);
      font-weight: 400;
    }
  `,
})
export class RunLine {
  readonly tools = input.required<readonly ToolPart[]>();
  readonly open = input(false);
  readonly toggled = output();

  protected readonly icon = layersOutline;
  protected readonly words = computed(() => runWords(this.tools()));
  protected readonly failures = computed(
    () => this.tools().filter(({ status }) => status === 'failed').length,
  );
}
