import { Component, computed, inject, input, output, signal } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { closeOutline, documentOutline, imageOutline, timeOutline } from 'ionicons/icons';
import { Dialogs } from '../../common/dialogs';
import type { Attachment } from '../../stream-host/definitions';
import { describeFileProblem } from '../files/file-words';
import { pictureUrl } from '../files/picture-url';
import { isPicture, ShownFiles } from '../files/shown-files';
import { Attachments } from './attachments';

/** A larger picture from another device is fetched only on a tap, to spare mobile data. */
const THUMBNAIL_BYTES = 4 * 1024 * 1024;

/**
 * A file's name, with a thumbnail for a picture. A tap opens the file. A picture on another host
 * loads only on a tap.
 */
@Component({
  selector: 'hf-attachment-chip',
  imports: [IonIcon],
  template: `
    <button class="row" [attr.aria-busy]="opening()" (click)="open()">
      @if (thumbnail.hasValue()) {
        <img alt="" decoding="async" referrerpolicy="no-referrer" [src]="thumbnail.value()" />
      } @else {
        <ion-icon aria-hidden="true" [icon]="icon()" />
      }
      <span class="truncate">{{ attachment().name }}</span>
    </button>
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
        <ion-icon aria-hidden="true" [icon]="closeIcon" />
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
    .row {
      gap: 8px;
      min-height: 44px;
      padding: 0;
    }
    img {
      flex: none;
      width: 32px;
      height: 32px;
      border-radius: 8px;
      object-fit: cover;
    }
    .row > ion-icon {
      color: inherit;
    }
  `,
})
export class AttachmentChip {
  readonly attachment = input.required<Attachment>();
  /** The conversation whose server has the file, if this device does not. */
  readonly conversationId = input<string>();
  readonly removable = input(false);
  readonly removed = output();

  readonly #attachments = inject(Attachments);
  readonly #files = inject(ShownFiles);
  readonly #dialogs = inject(Dialogs);

  protected readonly closeIcon = closeOutline;
  protected readonly tapped = signal(false);
  protected readonly opening = signal(false);
  protected readonly waitsForTap = computed(
    () => !this.tapped() && this.#attachments.isOnOtherHost(this.attachment()),
  );
  protected readonly icon = computed(() => {
    if (this.opening()) return timeOutline;
    return isPicture(this.attachment()) ? imageOutline : documentOutline;
  });
  protected readonly thumbnail = pictureUrl(
    computed(() => {
      const file = this.attachment();
      return isPicture(file) && !this.waitsForTap() ? file.id : undefined;
    }),
    () =>
      this.attachment().size > THUMBNAIL_BYTES
        ? this.#attachments.urlOf(this.attachment())
        : this.#files.urlOf(this.attachment(), this.conversationId()),
  );

  protected async open(): Promise<void> {
    if (this.opening()) return;
    this.opening.set(true);
    try {
      await this.#files.open(this.attachment(), this.conversationId());
      this.tapped.set(true);
      if (!this.thumbnail.hasValue()) this.thumbnail.reload();
    } catch (error) {
      void this.#dialogs.toast(describeFileProblem(error));
    } finally {
      this.opening.set(false);
    }
  }
}
