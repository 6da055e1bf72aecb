import { Component, inject, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { MoveOfferBanner } from '../../connect/move-offer-banner';
import { AndroidNotifications } from '../../notifications/android/android-notifications';
import { PushOffer } from '../../notifications/web/push-offer';
import { HostStatus } from '../../servers/host-status';
import { ChatStreamExecutor } from '../../tasks/engine/chat-stream-executor';

/** Warns of anything on this device that could keep a reply or a notification from arriving. */
@Component({
  selector: 'hf-banners',
  imports: [MoveOfferBanner, PushOffer, RouterLink],
  template: `
    <hf-move-offer-banner />
    @if (executor.saveFailed()) {
      <p class="notice danger" role="alert" i18n>
        Could not save. Check that this device has free space.
      </p>
    }
    @if (!running() && status.needsSignIn(serverId())) {
      <a class="notice danger" routerLink="/connect" [queryParams]="{ server: serverId() }" i18n
        >Sign in again to continue</a
      >
    }
    @if (running() && notifications.denied()) {
      <p class="notice" i18n>
        Notifications are off, so you will not hear when this ends or needs you.
      </p>
    }
    <hf-push-offer [running]="running()" />
    @switch (status.state().interruption) {
      @case ('timeout') {
        <p class="notice" i18n>
          Android's daily limit for background work was reached. Tasks are followed only while the
          app is open, until you send another.
        </p>
      }
      @case ('refused') {
        <p class="notice" i18n>
          Android did not allow background work. Tasks are followed only while the app is open.
        </p>
      }
    }
  `,
  styles: ':host { display: contents; } p { margin: 0; }',
})
export class Banners {
  readonly serverId = input.required<string>();
  readonly running = input(false);

  protected readonly status = inject(HostStatus);
  protected readonly executor = inject(ChatStreamExecutor);
  protected readonly notifications = inject(AndroidNotifications);
}
