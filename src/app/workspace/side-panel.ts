import { Component, DestroyRef, ElementRef, inject, input, output, signal } from '@angular/core';
import { Platform } from '@ionic/angular/platform';
import { ComposerDraft } from '../chat/composer/composer-draft';
import { ChangesView } from './changes/changes-view';
import { FileView } from './files/file-view';
import { FolderView } from './files/folder-view';
import type { Owner } from './kept-reads';
import { PanelRoute } from './panel-route';

/** Below the priority of Ionic's overlays and menu, so that Android's Back closes those first. */
const BACK_PRIORITY = 50;
/** From this width on, a change has its two sides next to each other. */
const SPLIT_PX = 640;

/** The changes, a folder or a file of the open conversation. A covered view keeps its place. */
@Component({
  selector: 'hf-side-panel',
  imports: [ChangesView, FileView, FolderView],
  template: `
    @let file = route.file();
    @let folder = route.folder();
    <div class="views">
      @if (route.changes(); as changes) {
        <hf-changes-view
          [class.covered]="(file ?? folder) !== undefined"
          [owner]="owner()"
          [subject]="changes"
          [split]="wide()"
        />
      }
      @if (folder !== undefined) {
        <hf-folder-view [class.covered]="file !== undefined" [owner]="owner()" [path]="folder" />
      }
      @if (file !== undefined) {
        <hf-file-view [owner]="owner()" [path]="file" [line]="route.line()" />
      }
    </div>
    @if (draft.comments().length; as count) {
      <div class="comments">
        <span i18n>Comments: {{ count }}</span>
        <button class="button small primary" (click)="writing.emit()" i18n>
          Go to the message
        </button>
      </div>
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      padding-block: var(--ion-safe-area-top, 0px) var(--ion-safe-area-bottom, 0px);
      background: var(--hf-background);
    }
    .views {
      position: relative;
      flex: 1;
    }
    .covered {
      visibility: hidden;
    }
    .comments {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      justify-content: space-between;
      gap: 8px;
      padding: 8px 10px 8px 16px;
      border-top: 1px solid var(--hf-border);
      background: var(--hf-raised);
    }
  `,
  host: { '(keydown.escape)': 'route.back()' },
})
export class SidePanel {
  readonly owner = input.required<Owner>();
  /** The user has finished commenting, and wants the composer. */
  readonly writing = output();

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  protected readonly route = inject(PanelRoute);
  protected readonly draft = inject(ComposerDraft);
  protected readonly wide = signal(false);

  constructor() {
    const back = inject(Platform).backButton.subscribeWithPriority(BACK_PRIORITY, () =>
      this.route.back(),
    );
    const sizes = new ResizeObserver(() => this.wide.set(this.#host.clientWidth >= SPLIT_PX));
    sizes.observe(this.#host);
    inject(DestroyRef).onDestroy(() => {
      back.unsubscribe();
      sizes.disconnect();
    });
  }
}
