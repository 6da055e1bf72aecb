import { Component, inject } from '@angular/core';
import { Attempt } from '../common/attempt';
import { AccountMove, type MoveOffer } from '../lifecycle/account-move';

/** Offers to move an account to the new address at which its gateway has just been paired. */
@Component({
  selector: 'hf-move-offer-banner',
  template: `
    @for (offer of accounts.offers(); track offer.to.id) {
      <section class="notice" aria-label="New address" i18n-aria-label>
        <p role="status" i18n>
          This is the server that you know as <b>{{ offer.from.name }}</b>. Move its conversations
          and unfinished tasks to <b>{{ offer.to.name }}</b>?
        </p>
        @if (attempt.problem()) {
          <p role="alert">{{ attempt.problem() }}</p>
        }
        <div class="button-row">
          <button class="button small" [disabled]="attempt.busy()" (click)="move(offer)" i18n>
            Move
          </button>
          <button
            class="button small quiet"
            [disabled]="attempt.busy()"
            (click)="keepBoth(offer)"
            i18n
          >
            Keep both
          </button>
        </div>
      </section>
    }
  `,
  styles: ':host { display: contents; } b { font-weight: 600; }',
})
export class MoveOfferBanner {
  protected readonly accounts = inject(AccountMove);
  protected readonly attempt = new Attempt();

  protected move(offer: MoveOffer): Promise<void> {
    return this.attempt.run(() => this.accounts.move(offer));
  }

  protected keepBoth(offer: MoveOffer): Promise<void> {
    return this.attempt.run(() => this.accounts.keepBoth(offer));
  }
}
