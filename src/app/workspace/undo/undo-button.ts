import { Component, computed, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { arrowRedoOutline, arrowUndoOutline } from 'ionicons/icons';
import type { Undo } from '../../../protocol/changes-api';
import { Attempt } from '../../common/attempt';
import type { Owner } from '../kept-reads';
import { UndoHistory } from './undo-history';
import { Undoing } from './undoing';

/** Undoes a task's changes, or with `path` one file's. What stands undone can be redone. */
@Component({
  selector: 'hf-undo-button',
  imports: [IonIcon],
  template: `
    @let earlier = undone();
    @if (path() !== undefined) {
      <button
        class="icon-button small"
        [attr.aria-label]="earlier ? words.redoFile : words.undoFile"
        [disabled]="attempt.busy()"
        (click)="run(earlier)"
      >
        <ion-icon
          aria-hidden="true"
          [icon]="earlier ? icons.arrowRedoOutline : icons.arrowUndoOutline"
        />
      </button>
    } @else {
      @if (earlier) {
        <button class="button small" [disabled]="attempt.busy()" (click)="run(earlier)" i18n>
          Redo
        </button>
      }
      @if (hasRest()) {
        <button class="button small" [disabled]="attempt.busy()" (click)="run()" i18n>Undo</button>
      }
    }
  `,
  styles: ':host { display: flex; gap: 6px; }',
})
export class UndoButton {
  readonly owner = input.required<Owner>();
  readonly taskId = input.required<string>();
  readonly path = input<string>();
  /** The paths of the task's files, which tell whether any is left to undo. */
  readonly paths = input<readonly string[]>([]);

  readonly #undoing = inject(Undoing);
  readonly #history = inject(UndoHistory);
  readonly #undone = computed(() => this.#history.undoneIn(this.taskId()));

  protected readonly icons = { arrowRedoOutline, arrowUndoOutline };
  protected readonly words = {
    undoFile: $localize`Undo this file`,
    redoFile: $localize`Redo this file`,
  };
  protected readonly attempt = new Attempt();
  /** The undo that a redo would take back: this file's, or the task's latest. */
  protected readonly undone = computed(() => {
    const path = this.path();
    return path === undefined ? [...this.#undone().values()].at(-1) : this.#undone().get(path);
  });
  protected readonly hasRest = computed(() =>
    this.paths().some((path) => !this.#undone().has(path)),
  );

  protected run(earlier?: Undo): Promise<void> {
    const subject = earlier ? { undo_id: earlier.request_id } : { task_id: this.taskId() };
    return this.attempt.run(() =>
      this.#undoing.run(this.owner(), { ...subject, path: this.path() }),
    );
  }
}
