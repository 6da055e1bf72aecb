import { Component, input, output } from '@angular/core';
import type { StartupState } from '../lifecycle/startup';

/** Explains why the app could not start. */
@Component({
  selector: 'hf-cannot-start',
  template: `
    <main class="sheet">
      @switch (state()) {
        @case ('elsewhere') {
          <h1 i18n>Holdfast is open in another tab</h1>
          <p i18n>One tab at a time keeps your conversations safe.</p>
          <button class="button primary" (click)="takeOver.emit()" i18n>Use it here</button>
        }
        @case ('newer') {
          <h1 i18n>Your data is from a newer version</h1>
          <p i18n>It has been left untouched. Update Holdfast to open it.</p>
        }
        @case ('damaged') {
          <h1 i18n>Your data cannot be read</h1>
          <p i18n>The database is damaged or out of reach. It has been left untouched.</p>
        }
        @default {
          <h1 i18n>Holdfast could not start</h1>
          <p i18n>
            Nothing was deleted. Check the connection, and that this device has free space.
          </p>
        }
      }
      @if (state() === 'damaged' || state() === 'failed') {
        <button class="button primary" (click)="reload()" i18n>Try again</button>
      }
    </main>
  `,
  styles: 'main { justify-content: center; height: 100vh; }',
})
export class CannotStart {
  readonly state = input.required<StartupState>();
  readonly takeOver = output();

  protected reload(): void {
    location.reload();
  }
}
