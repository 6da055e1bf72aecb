import {
  Component,
  computed,
  effect,
  inject,
  input,
  output,
  resource,
  signal,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { closeOutline, documentOutline } from 'ionicons/icons';
import type { Attachment } from '../../stream-host/definitions';
import { Attachments } from './attachments';

/** A file's name, with a thumbnail for a picture. A picture on another host loads only on a tap. */
@Component({
  selector: 'hf-attachment-chip',
  imports: [IonIcon],
  template: `
    @if (thumbnail.hasValue()) {
      <img alt="" decoding="async" referrerpolicy="no-referrer" [src]="thumbnail.value()" />
    } @else {
      <ion-icon aria-hidden="true" [icon]="icons.documentOutline" />
    }
    <span class="truncate">{{ attachment().name }}</span>
    @if (waitsForTap()) {
      <button class="button small" (click)="tapped.set(true)" i18n>Show</button>
    }
    @if (removable()) {
      <button
        class="icon-button small"
        aria-label="Remove file"
        i18n-aria-label
        (click)="removed.emit()"
      >
        <ion-icon aria-hidden="true" [icon]="icons.closeOutline" />
      </button>
    }
  `,
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      align-items: center;
      gap: 8px;
      max-width: min(14rem, 100%);
      min-height: 44px;
      padding-inline: 8px;
      border-radius: 14px;
      background: var(--hf-sunken);
      color: var(--hf-text);
      font-size: 0.8125rem;
    }
    img {
      width: 32px;
      height: 32px;
      border-radius: 8px;
      object-fit: cover;
    }
    :host > ion-icon {
      font-size: 20px;
    }
  `,
})
export class AttachmentChip {
  readonly attachment = input.required<Attachment>();
  readonly removable = input(false);
  readonly removed = output();

  readonly #attachments = inject(Attachments);
  protected readonly icons = { closeOutline, documentOutline };
  protected readonly tapped = signal(false);
  protected readonly waitsForTap = computed(
    () => !this.tapped() && this.#attachments.isOnOtherHost(this.attachment()),
  );
  protected readonly thumbnail = resource({
    params: () => {
      const { id, type, url } = this.attachment();
      const picture = url !== undefined || /^image\/(png|jpeg|gif|webp|avif)$/.test(type);
      return picture && !this.waitsForTap() ? id : undefined;
    },
    loader: () => this.#attachments.urlOf(this.attachment()),
  });

  constructor() {
    effect((onCleanup) => {
      const url = this.thumbnail.hasValue() ? this.thumbnail.value() : undefined;
      if (url) onCleanup(() => URL.revokeObjectURL(url));
    });
  }
}
