import { Component, computed, input } from '@angular/core';
import { encode } from 'uqr';

/** A QR code. It is dark on white in either theme, because some cameras read no other. */
@Component({
  selector: 'hf-qr-code',
  template: `
    <svg
      role="img"
      aria-label="QR code"
      i18n-aria-label
      shape-rendering="crispEdges"
      [attr.viewBox]="box()"
    >
      <path [attr.d]="path()" />
    </svg>
  `,
  styles: 'svg { display: block; width: 100%; border-radius: 12px; background: #fff; fill: #000; }',
})
export class QrCode {
  readonly text = input.required<string>();

  readonly #code = computed(() => encode(this.text(), { border: 4, ecc: 'M' }));

  protected readonly box = computed(() => `0 0 ${this.#code().size} ${this.#code().size}`);
  protected readonly path = computed(() =>
    this.#code()
      .data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')))
      .join(''),
  );
}
