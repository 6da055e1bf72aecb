import { Component, inject } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { closeOutline } from 'ionicons/icons';
import { nameOfPlace } from '../../storage/line-comment';
import { ComposerDraft } from './composer-draft';

/** The comments on lines that will go with the next message. */
@Component({
  selector: 'hf-comment-list',
  imports: [IonIcon],
  template: `
    <ul class="plain" aria-label="Comments" i18n-aria-label>
      @for (comment of draft.comments(); track $index) {
        <li>
          <span class="row-text">
            <bdi class="hint" dir="ltr">{{ nameOf(comment) }}</bdi>
            <span class="truncate" dir="auto">{{ comment.text }}</span>
          </span>
          <button
            class="icon-button small"
            aria-label="Remove the comment"
            i18n-aria-label
            (click)="draft.comment(comment, '')"
          >
            <ion-icon aria-hidden="true" [icon]="cross" />
          </button>
        </li>
      }
    </ul>
  `,
  styles: `
    :host {
      display: block;
      max-height: 22vh;
      padding: 8px 8px 0;
      overflow-y: auto;
    }
    li {
      display: flex;
      align-items: center;
      margin-bottom: 4px;
      padding: 4px 2px 4px 12px;
      border-radius: 16px;
      background: var(--hf-sunken);
      font-size: 0.875rem;
    }
    .hint {
      font: 0.75rem/1.5 var(--hf-font-mono);
    }
  `,
})
export class CommentList {
  protected readonly draft = inject(ComposerDraft);
  protected readonly nameOf = nameOfPlace;
  protected readonly cross = closeOutline;
}
