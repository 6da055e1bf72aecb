import {
  afterNextRender,
  Component,
  DestroyRef,
  ElementRef,
  inject,
  input,
  viewChild,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { Platform } from '@ionic/angular/platform';
import { closeOutline, downloadOutline } from 'ionicons/icons';
import { Attempt } from '../../common/attempt';
import { ShownFiles, type ViewedFile } from './shown-files';

/** The priority that Ionic gives its own overlays, so that Android's Back closes the viewer first. */
const BACK_PRIORITY = 100;

/** Shows a picture or a text file over the whole screen. */
@Component({
  selector: 'hf-file-viewer',
  imports: [IonIcon],
  template: `
    @let shown = viewed();
    <dialog #dialog [attr.aria-label]="shown.file.name" (close)="files.close()">
      <div class="bar">
        <button class="icon-button" aria-label="Close" i18n-aria-label (click)="dialog.close()">
          <ion-icon aria-hidden="true" [icon]="icons.closeOutline" />
        </button>
        <strong class="truncate" dir="auto">{{ shown.file.name }}</strong>
        @if (!shown.file.url) {
          <button class="icon-button" aria-label="Save" i18n-aria-label (click)="save()">
            <ion-icon aria-hidden="true" [icon]="icons.downloadOutline" />
          </button>
        }
      </div>
      @if (saving.problem()) {
        <p class="notice danger" role="alert">{{ saving.problem() }}</p>
      }
      @if (shown.text === undefined) {
        <img referrerpolicy="no-referrer" [alt]="shown.file.name" [src]="shown.url" />
      } @else {
        <pre class="verbatim scroller" dir="auto" tabindex="0">{{ shown.text }}</pre>
      }
    </dialog>
  `,
  styles: `
    dialog[open] {
      display: flex;
      flex-direction: column;
      width: 100%;
      max-width: none;
      height: 100%;
      max-height: none;
      padding: var(--ion-safe-area-top, 0px) 6px calc(6px + var(--ion-safe-area-bottom, 0px));
      border: 0;
      background: var(--hf-background);
      color: var(--hf-text);
    }
    .bar {
      display: flex;
      align-items: center;
      gap: 8px;
      min-height: 56px;
    }
    strong {
      flex: 1;
      font-size: 1.0625rem;
      font-weight: 600;
    }
    img {
      flex: 1;
      min-height: 0;
      object-fit: scale-down;
    }
  `,
})
export class FileViewer {
  readonly viewed = input.required<ViewedFile>();

  protected readonly files = inject(ShownFiles);
  protected readonly icons = { closeOutline, downloadOutline };
  protected readonly saving = new Attempt();
  private readonly element = viewChild.required<ElementRef<HTMLDialogElement>>('dialog');

  constructor() {
    afterNextRender(() => this.element().nativeElement.showModal());
    const back = inject(Platform).backButton.subscribeWithPriority(BACK_PRIORITY, () =>
      this.files.close(),
    );
    inject(DestroyRef).onDestroy(() => back.unsubscribe());
  }

  protected save(): Promise<void> {
    return this.saving.run(() => this.files.handOver(this.viewed()));
  }
}
