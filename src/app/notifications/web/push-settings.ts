import { Component, computed, inject, signal } from '@angular/core';
import { Attempt } from '../../common/attempt';
import { AttemptStatus } from '../../common/attempt-status';
import { Servers } from '../../servers/servers';
import { Push } from './push';
import { describeObstacle, describeSubscribing } from './push-words';

/** The switch for push, its test, and the reason when it cannot work. */
@Component({
  selector: 'hf-push-settings',
  imports: [AttemptStatus],
  template: `
    <div class="card">
      <label>
        <span class="row-text">
          <span i18n>Push notifications</span>
          <span class="hint" i18n>Hear of results and questions when the app is closed.</span>
        </span>
        <input
          #box
          type="checkbox"
          role="switch"
          [checked]="push.on()"
          [disabled]="push.obstacle() !== undefined"
          (change)="toggle(box)"
        />
      </label>
      @if (push.obstacle(); as obstacle) {
        <p class="notice">{{ describeObstacle(obstacle) }}</p>
      }
      @if (push.canPermitOnly()) {
        <button class="button" (click)="push.turnOn()" i18n>Notify me while a tab is open</button>
      }
      @if (push.on()) {
        @if (leavesServersOut()) {
          <p class="hint" i18n>
            A browser takes push from one gateway: {{ push.accounts()[0]?.name }}.
          </p>
        }
        <button class="button" [attr.aria-disabled]="attempt.busy() || null" (click)="test()" i18n>
          Send a test
        </button>
      }
      <hf-attempt-status [attempt]="attempt" />
      @if (tested()) {
        <p class="notice good" role="status" i18n>
          The push service has taken the test. If nothing appears, check the system's notification
          settings.
        </p>
      }
    </div>
  `,
  styles: 'label { display: flex; align-items: center; gap: 12px; cursor: pointer; }',
})
export class PushSettings {
  readonly #servers = inject(Servers);

  protected readonly push = inject(Push);
  protected readonly attempt = new Attempt(describeSubscribing);
  protected readonly describeObstacle = describeObstacle;
  protected readonly tested = signal(false);
  protected readonly leavesServersOut = computed(
    () => this.#servers.signedIn().length > this.push.accounts().length,
  );

  protected async toggle(box: HTMLInputElement): Promise<void> {
    this.tested.set(false);
    await this.attempt.run(() => (box.checked ? this.push.turnOn() : this.push.turnOff()));
    // The binding does not notice a change that has failed.
    box.checked = this.push.on();
  }

  protected test(): Promise<void> {
    this.tested.set(false);
    return this.attempt.run(() => this.push.sendTest().then(() => this.tested.set(true)));
  }
}
