import { Component, inject, input } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { map, of, switchMap, timer } from 'rxjs';
import { Attempt } from '../../common/attempt';
import { Push } from './push';
import { describeSubscribing } from './push-words';

/** A task that has run this long is one that the user may want to walk away from. */
const LONG_TASK_MS = 4000;

/** Offers notifications once a task is taking a while. The browser's own prompt follows only a yes. */
@Component({
  selector: 'hf-push-offer',
  template: `
    @if (takesLong() && push.undecided()) {
      <section class="notice good" aria-label="Notifications" i18n-aria-label>
        @if (push.canPermitOnly()) {
          <p i18n>Get a notification when this ends or needs you, while this tab is open?</p>
        } @else {
          <p i18n>Get a notification when this ends or needs you, even with the app closed?</p>
        }
        @if (attempt.problem()) {
          <p role="alert">{{ attempt.problem() }}</p>
        }
        <div class="button-row">
          <button class="button small" [disabled]="attempt.busy()" (click)="turnOn()" i18n>
            Notify me
          </button>
          <button class="button small quiet" (click)="push.turnOff()" i18n>No thanks</button>
        </div>
      </section>
    }
  `,
  styles: ':host { display: contents; }',
})
export class PushOffer {
  readonly running = input.required<boolean>();

  protected readonly push = inject(Push);
  protected readonly attempt = new Attempt(describeSubscribing);
  protected readonly takesLong = toSignal(
    toObservable(this.running).pipe(
      switchMap((running) => (running ? timer(LONG_TASK_MS).pipe(map(() => true)) : of(false))),
    ),
  );

  protected turnOn(): Promise<void> {
    return this.attempt.run(() => this.push.turnOn());
  }
}
