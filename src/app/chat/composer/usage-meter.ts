import { Component, computed, input } from '@angular/core';
import type { Usage } from '../../../protocol/agent-options';

/** From here on, the agent will soon have to shorten the conversation. */
const NEARLY_FULL = 0.85;

/** How full the model's context is, and what the conversation has cost. */
@Component({
  selector: 'hf-usage-meter',
  template: `
    <span class="context" [class.full]="nearlyFull()" [title]="context().long">
      @if (share() !== undefined) {
        <span class="ring" [style.--share]="share()"></span>
      }
      <span aria-hidden="true">{{ context().short }}</span>
      <span class="visually-hidden">{{ context().long }}</span>
    </span>
    @if (cost(); as cost) {
      <span><span class="visually-hidden" i18n>Cost so far:</span> {{ cost }}</span>
    }
  `,
  styles: `
    :host,
    .context {
      display: flex;
      align-items: center;
      gap: 4px;
    }
    :host {
      gap: 8px;
      color: var(--hf-text-muted);
      font-size: 0.75rem;
      font-variant-numeric: tabular-nums;
      white-space: nowrap;
    }
    .ring {
      width: 1em;
      height: 1em;
      border-radius: 50%;
      background: conic-gradient(currentcolor calc(var(--share) * 1turn), var(--hf-border) 0);
      mask: radial-gradient(closest-side, transparent 55%, #000 62%);
    }
    .full {
      color: var(--hf-attention);
    }
  `,
})
export class UsageMeter {
  readonly usage = input.required<Usage>();

  protected readonly share = computed(() => {
    const { used, size } = this.usage();
    return size > 0 ? Math.min(1, used / size) : undefined;
  });

  protected readonly nearlyFull = computed(() => (this.share() ?? 0) >= NEARLY_FULL);

  protected readonly context = computed(() => {
    const share = this.share();
    const used = this.#format(this.usage().used, { notation: 'compact' });
    const size = this.#format(this.usage().size, { notation: 'compact' });
    if (share === undefined)
      return {
        short: $localize`${used}:used: tokens`,
        long: $localize`Context used: ${used}:used: tokens`,
      };
    return {
      short: this.#format(share, { style: 'percent' }),
      long: $localize`Context used: ${used}:used: of ${size}:size: tokens`,
    };
  });

  protected readonly cost = computed(() => {
    const { amount, currency = '' } = this.usage().cost ?? {};
    if (!amount) return undefined;
    // A cost below a cent would otherwise read as nothing.
    const digits = amount < 0.01 ? { maximumSignificantDigits: 1 } : {};
    // `Intl` throws on a currency that is not three letters, such as an agent's own credits.
    return /^[a-z]{3}$/i.test(currency)
      ? this.#format(amount, {
          style: 'currency',
          currency,
          currencyDisplay: 'narrowSymbol',
          ...digits,
        })
      : `${this.#format(amount, digits)} ${currency}`;
  });

  #format(value: number, options: Intl.NumberFormatOptions): string {
    return new Intl.NumberFormat(document.documentElement.lang || undefined, options).format(value);
  }
}
