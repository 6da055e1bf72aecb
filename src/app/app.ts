import { Component, inject } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { NavigationError, Router, RouterOutlet } from '@angular/router';
import { IonApp } from '@ionic/angular/ion-app';
import { map } from 'rxjs';
import { CannotStart } from './shell/cannot-start';

@Component({
  selector: 'hf-root',
  imports: [CannotStart, IonApp, RouterOutlet],
  template: `
    <ion-app>
      <router-outlet #outlet="outlet" />
      @if (loadFailed() && !outlet.isActivated) {
        <hf-cannot-start state="failed" />
      }
    </ion-app>
  `,
})
export class App {
  /** In a browser, the connection can fail between the first script and the rest. */
  protected readonly loadFailed = toSignal(
    inject(Router).events.pipe(map((event) => event instanceof NavigationError)),
  );
}
