import { Component, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { copyOutline } from 'ionicons/icons';
import { Sharing } from '../../common/sharing';

/** The id under which the server logged a failure, ready to copy. */
@Component({
  selector: 'hf-trace-id',
  imports: [IonIcon],
  template: `
    <span i18n>Trace id</span>
    <code>{{ value() }}</code>
    <button
      class="icon-button small"
      aria-label="Copy the trace id"
      i18n-aria-label
      (click)="sharing.copy(value())"
    >
      <ion-icon aria-hidden="true" [icon]="icon" />
    </button>
  `,
  styles:
    ':host { display: flex; flex-wrap: wrap; align-items: center; gap: 0 8px; margin-block: -8px; font-size: 0.8125rem; }',
})
export class TraceId {
  readonly value = input.required<string>();
  protected readonly sharing = inject(Sharing);
  protected readonly icon = copyOutline;
}
