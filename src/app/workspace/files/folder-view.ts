import { Component, computed, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { documentOutline, folderOutline } from 'ionicons/icons';
import { FolderListing } from '../../../protocol/changes-api';
import { revealedLine } from '../../chat/parts/revealed';
import { formatSize } from '../../common/format-size';
import { conversationPath, withQuery } from '../../servers/conversation-client';
import { KeptReads, type Owner } from '../kept-reads';
import { PanelFrame } from '../panel-frame';
import { nameOf, PanelRoute, parentOf } from '../panel-route';
import { Reading } from '../reading';
import { ReadingNotice } from '../reading-notice';

/** What is in the conversation's folder, or in one below it. */
@Component({
  selector: 'hf-folder-view',
  imports: [IonIcon, PanelFrame, ReadingNotice],
  template: `
    <hf-panel-frame [heading]="heading()" [detail]="parent()">
      <hf-reading-notice [of]="reading" />
      @if (reading.value(); as listing) {
        <ul class="plain">
          @for (entry of listing.entries; track entry.name) {
            <li>
              <button class="row" (click)="open(entry.name, entry.type)">
                <ion-icon aria-hidden="true" [icon]="icons[entry.type]" />
                <bdi class="row-text">{{ revealed(entry.name) }}</bdi>
                @if (entry.size !== undefined) {
                  <span class="hint">{{ formatSize(entry.size) }}</span>
                }
              </button>
            </li>
          }
        </ul>
        @if (listing.more) {
          <p class="hint" i18n>This folder has more files than can be listed.</p>
        } @else if (listing.entries.length === 0) {
          <p class="hint" i18n>This folder is empty.</p>
        }
      }
    </hf-panel-frame>
  `,
  styles: `
    li {
      margin-inline: 6px;
      content-visibility: auto;
      contain-intrinsic-block-size: auto 48px;
    }
    .row {
      display: flex;
      outline-offset: -2px;
    }
    p {
      margin: 12px 18px;
    }
  `,
})
export class FolderView {
  readonly owner = input.required<Owner>();
  readonly path = input.required<string>();

  readonly #reads = inject(KeptReads);
  readonly #route = inject(PanelRoute);

  protected readonly icons = { file: documentOutline, folder: folderOutline };
  protected readonly revealed = revealedLine;
  protected readonly formatSize = formatSize;
  protected readonly heading = computed(
    () => revealedLine(nameOf(this.path())) || $localize`Files`,
  );
  protected readonly parent = computed(() => revealedLine(parentOf(this.path())));
  protected readonly reading = new Reading(() => {
    const route = withQuery(`${conversationPath(this.owner())}/files`, { path: this.path() });
    return this.#reads.latest(this.owner(), route, FolderListing);
  });

  protected open(name: string, type: 'file' | 'folder'): void {
    const path = this.path() ? `${this.path()}/${name}` : name;
    if (type === 'folder') this.#route.openFolder(path);
    else this.#route.openPath({ path });
  }
}
