import { Component, effect, ElementRef, inject, input, viewChild } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { arrowBackOutline } from 'ionicons/icons';
import { PanelRoute } from './panel-route';

/** The frame of one of the panel's views: Back, a title, the view's own buttons, and a column that scrolls. */
@Component({
  selector: 'hf-panel-frame',
  imports: [IonIcon],
  template: `
    <div class="bar">
      <button class="icon-button" aria-label="Back" i18n-aria-label (click)="route.back()">
        <ion-icon aria-hidden="true" [icon]="arrow" />
      </button>
      <div class="row-text">
        <h1 #title class="truncate" dir="auto" tabindex="-1">{{ heading() }}</h1>
        @if (detail()) {
          <span class="hint truncate"
            ><bdi>{{ detail() }}</bdi></span
          >
        }
      </div>
      <ng-content select="[slot=end]" />
    </div>
    <div class="scroller" role="group" tabindex="0" [attr.aria-label]="heading()">
      <ng-content />
    </div>
  `,
  styles: `
    :host {
      position: absolute;
      inset: 0;
      display: flex;
      flex-direction: column;
    }
    .bar {
      display: flex;
      align-items: center;
      gap: 6px;
      min-height: 56px;
      padding-inline: 6px 10px;
      border-bottom: 1px solid var(--hf-border);
    }
    h1 {
      margin: 0;
      outline: 0;
      font-size: 1.0625rem;
    }
    .hint {
      font-size: 0.8125rem;
    }
    .scroller {
      padding-bottom: 24px;
      outline-offset: -2px;
    }
  `,
})
export class PanelFrame {
  readonly heading = input.required<string>();
  readonly detail = input('');

  protected readonly route = inject(PanelRoute);
  protected readonly arrow = arrowBackOutline;
  private readonly title = viewChild<ElementRef<HTMLElement>>('title');

  constructor() {
    // The control that opened the view may now be covered, so the focus must not stay on it.
    effect(() => this.heading() && this.title()?.nativeElement.focus());
  }
}
