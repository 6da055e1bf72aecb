import { Location } from '@angular/common';
import { Component, inject, input } from '@angular/core';
import { IonHeader } from '@ionic/angular/ion-header';
import { IonIcon } from '@ionic/angular/ion-icon';
import { IonTitle } from '@ionic/angular/ion-title';
import { IonToolbar } from '@ionic/angular/ion-toolbar';
import { arrowBackOutline } from 'ionicons/icons';

/** The frame of a simple page: a title, a Back button and a column that scrolls. */
@Component({
  selector: 'hf-page',
  imports: [IonHeader, IonIcon, IonTitle, IonToolbar],
  host: { class: 'ion-page' },
  template: `
    <ion-header class="ion-no-border" role="none">
      <ion-toolbar>
        @if (back()) {
          <button
            slot="start"
            class="icon-button"
            aria-label="Back"
            i18n-aria-label
            (click)="location.back()"
          >
            <ion-icon aria-hidden="true" [icon]="arrow" />
          </button>
        }
        <ion-title [style.padding-inline-start.px]="back() ? null : 14"
          ><h1>{{ heading() }}</h1></ion-title
        >
      </ion-toolbar>
    </ion-header>
    <div class="scroller">
      <div class="sheet"><ng-content /></div>
    </div>
  `,
})
export class Page {
  readonly heading = input.required<string>();
  readonly back = input(true);
  protected readonly location = inject(Location);
  protected readonly arrow = arrowBackOutline;
}
