import {
  afterNextRender,
  Component,
  computed,
  ElementRef,
  inject,
  input,
  output,
  viewChild,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { trashOutline } from 'ionicons/icons';
import { ComposerDraft } from '../../chat/composer/composer-draft';
import { isSamePlace, type LinePlace } from '../../storage/line-comment';

/** The comment on one line. It is part of the draft from its first letter, so there is nothing to save. */
@Component({
  selector: 'hf-comment-editor',
  imports: [IonIcon],
  template: `
    <textarea
      #box
      class="input"
      rows="1"
      dir="auto"
      aria-label="Comment"
      i18n-aria-label
      placeholder="Comment"
      i18n-placeholder
      [defaultValue]="text()"
      (focus)="opened.emit()"
      (input)="draft.comment(place(), box.value)"
      (blur)="closed.emit()"
      (keydown.escape)="$event.stopPropagation(); box.blur()"
    ></textarea>
    <button
      class="icon-button small"
      aria-label="Remove the comment"
      i18n-aria-label
      (click)="remove()"
    >
      <ion-icon aria-hidden="true" [icon]="trash" />
    </button>
  `,
  styles: `
    :host {
      display: flex;
      align-items: center;
      gap: 4px;
      padding: 8px 4px 8px 10px;
      border-block: 1px solid var(--hf-border);
      background: var(--hf-background);
    }
    textarea {
      resize: none;
      field-sizing: content;
    }
  `,
})
export class CommentEditor {
  readonly place = input.required<LinePlace>();
  readonly opened = output();
  readonly closed = output();

  protected readonly draft = inject(ComposerDraft);
  protected readonly trash = trashOutline;
  protected readonly text = computed(
    () => this.draft.comments().find((each) => isSamePlace(each, this.place()))?.text ?? '',
  );
  private readonly box = viewChild.required<ElementRef<HTMLTextAreaElement>>('box');

  constructor() {
    afterNextRender(() => this.text() || this.box().nativeElement.focus());
  }

  protected remove(): void {
    this.draft.comment(this.place(), '');
    this.closed.emit();
  }
}
