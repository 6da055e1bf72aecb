import { Component, computed, inject, signal } from '@angular/core';
import { Attempt } from '../../common/attempt';
import { AttemptStatus } from '../../common/attempt-status';
import { describePushProblem } from '../push-problem';
import { AndroidNotifications } from './android-notifications';
import { UnifiedPush, type Standing } from './unified-push';

/** The switch for push on Android, its distributor and its test, and the reason when it cannot work. */
@Component({
  selector: 'hf-unified-push-settings',
  imports: [AttemptStatus],
  templateUrl: './unified-push-settings.html',
  styles: '.switch { display: flex; align-items: center; gap: 12px; }',
})
export class UnifiedPushSettings {
  protected readonly push = inject(UnifiedPush);
  protected readonly notifications = inject(AndroidNotifications);
  protected readonly attempt = new Attempt(describePushProblem);
  protected readonly tested = signal(false);
  protected readonly canTest = computed(() =>
    this.push.accounts().some((account) => this.push.standingOf(account).kind === 'ready'),
  );

  protected toggle(): void {
    this.tested.set(false);
    const [first] = this.push.distributors();
    if (first && !this.push.distributor()) this.turnOn(first.id);
    else void this.push.turnOff();
  }

  protected turnOn(distributor: string): void {
    void this.push.turnOn(distributor);
    void this.notifications.ask();
  }

  protected test(): Promise<void> {
    this.tested.set(false);
    return this.attempt.run(() => this.push.sendTest().then(() => this.tested.set(true)));
  }

  protected isGood({ kind }: Standing): boolean {
    return kind === 'ready' || kind === 'waiting';
  }

  protected describe(standing: Standing, distributor: string): string {
    if (standing.kind === 'problem') return describePushProblem(standing.error);
    const words = {
      ready: $localize`Push is on.`,
      waiting: $localize`Waiting for ${distributor}:distributor:. If this lasts, open that app once.`,
      network: $localize`${distributor}:distributor: could not reach its server.`,
      refused: $localize`${distributor}:distributor: refused. Open it, and check that UnifiedPush is on.`,
      unregistered: $localize`${distributor}:distributor: has ended the subscription. Switch push off and on again.`,
    };
    return words[standing.kind];
  }
}
