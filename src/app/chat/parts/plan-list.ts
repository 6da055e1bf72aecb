import { Component, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import {
  checkmarkCircle,
  ellipseOutline,
  radioButtonOnOutline,
  removeCircleOutline,
} from 'ionicons/icons';
import type { PlanItem } from '../../../protocol/task-events';
import { directionOf } from '../../markdown/direction';
import { PlainText } from './plain-text';

/** An agent's plan, as a checklist. */
@Component({
  selector: 'hf-plan-list',
  imports: [IonIcon, PlainText],
  template: `
    <ul class="part plain" aria-label="Plan" i18n-aria-label>
      @for (item of items(); track $index) {
        @let status = ended() && item.status === 'in_progress' ? 'unfinished' : item.status;
        <li [class]="status" [attr.dir]="directionOf(item.text)">
          <ion-icon role="img" [attr.aria-label]="marks[status].text" [icon]="marks[status].icon" />
          <hf-plain-text [text]="item.text" />
        </li>
      }
    </ul>
  `,
  styles: `
    ul {
      padding-block: 8px;
    }
    li {
      display: flex;
      gap: 8px;
      padding-block: 3px;
      color: var(--hf-text-muted);
    }
    ion-icon {
      margin-top: 0.1em;
      font-size: 18px;
    }
    .in_progress {
      color: var(--hf-text);
      font-weight: 600;
    }
    li:not(.pending, .unfinished) ion-icon {
      color: var(--hf-accent);
    }
  `,
})
export class PlanList {
  readonly items = input.required<readonly PlanItem[]>();
  /** Once its task has ended, no item is in progress any more. */
  readonly ended = input(false);

  protected readonly directionOf = directionOf;
  protected readonly marks = {
    pending: { icon: ellipseOutline, text: $localize`To do` },
    in_progress: { icon: radioButtonOnOutline, text: $localize`Running` },
    unfinished: { icon: removeCircleOutline, text: $localize`Unfinished` },
    completed: { icon: checkmarkCircle, text: $localize`Done` },
  };
}
