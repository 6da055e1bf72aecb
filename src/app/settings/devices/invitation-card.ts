import {
  afterNextRender,
  Component,
  computed,
  ElementRef,
  inject,
  input,
  linkedSignal,
} from '@angular/core';
import { exposureOf } from '../../../protocol/cleartext';
import type { Invitation } from '../../../protocol/device-api';
import { parseUrl } from '../../../protocol/url';
import { Sharing } from '../../common/sharing';
import { QrCode } from './qr-code';

function isLoopback(address: string): boolean {
  return exposureOf(new URL(`http://${new URL(address).host}`)) === 'loopback';
}

/** The link that pairs another device, as a QR code, or what to do if no device could reach it. */
@Component({
  selector: 'hf-invitation-card',
  imports: [QrCode],
  template: `
    @if (addresses().length) {
      <hf-qr-code [text]="link()" />
      <p i18n>Scan this with the other device's camera. It works once, for 10 minutes.</p>
      @if (addresses().length > 1) {
        <label class="field">
          <span i18n>Server address</span>
          <select #choice class="input" (change)="address.set(choice.value)">
            @for (each of addresses(); track each) {
              <option [value]="each">{{ each }}</option>
            }
          </select>
        </label>
      }
    } @else {
      <div class="notice">
        <p i18n>
          No phone can reach this server yet, so this link works only on its own computer. For a
          phone on the same Wi-Fi, start the gateway again with:
        </p>
        <pre class="verbatim">--host 0.0.0.0</pre>
      </div>
    }
    <pre class="verbatim link">{{ link() }}</pre>
    <button class="button small" (click)="sharing.copy(link())" i18n>Copy the link</button>
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 12px;
    }
    hf-qr-code {
      align-self: center;
      width: min(100%, 260px);
    }
    p {
      margin: 0;
    }
    .link {
      user-select: all;
    }
  `,
})
export class InvitationCard {
  readonly invitation = input.required<Invitation>();
  /** Where this device reaches the server. Unless that is loopback, it is known to work. */
  readonly baseUrl = input.required<string>();

  protected readonly sharing = inject(Sharing);
  protected readonly addresses = computed(() =>
    [...new Set([this.baseUrl(), ...this.invitation().addresses])].filter(
      (each) => parseUrl(each) && !isLoopback(each),
    ),
  );
  protected readonly address = linkedSignal(() => this.addresses()[0] ?? this.baseUrl());
  protected readonly link = computed(() => `${this.address()}#pair=${this.invitation().code}`);

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    afterNextRender(() => host.scrollIntoView({ block: 'nearest' }));
  }
}
