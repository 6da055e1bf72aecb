import { Component, computed, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { gitCompareOutline } from 'ionicons/icons';
import { map } from 'rxjs';
import type { ChangesPart } from '../../storage/reply-part';
import { PanelRoute } from '../panel-route';
import { Reading } from '../reading';
import { UndoHistory } from '../undo/undo-history';
import { ChangeSource } from './change-source';
import { summaryWords } from './change-words';

/** Ends a reply with what its task changed, and opens that. */
@Component({
  selector: 'hf-changes-line',
  imports: [IonIcon],
  template: `
    @let shown = summary();
    @if (shown.state === 'missing') {
      <p class="hint">{{ words() }}</p>
    } @else if (shown.state === 'pending' || shown.files > 0) {
      <div class="part">
        <ion-icon aria-hidden="true" [icon]="icon" />
        <span class="row-text">
          {{ words() }}
          @if (undone(); as undone) {
            <span class="hint">{{ undone }}</span>
          }
        </span>
        @if (route.owner() && taskId(); as taskId) {
          <button class="button small" (click)="route.openChanges(taskId)" i18n>Changes</button>
        }
      </div>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    :host > * {
      margin: 10px 0 2px;
    }
    .part {
      position: relative;
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      gap: 4px 8px;
      padding: 6px 6px 6px 12px;
      font-weight: 500;
    }
    .row-text {
      flex-basis: 6em;
    }
    ion-icon {
      color: var(--hf-text-muted);
      font-size: 18px;
    }
    /* The whole line can be tapped. */
    button::after {
      content: '';
      position: absolute;
      inset: 0;
    }
  `,
})
export class ChangesLine {
  readonly part = input.required<ChangesPart>();
  readonly taskId = input<string>();

  readonly #source = inject(ChangeSource);
  readonly #history = inject(UndoHistory);
  readonly #isPending = computed(() => this.part().summary.state === 'pending');
  protected readonly route = inject(PanelRoute);

  /** A task that is stopped ends before its changes are known. */
  readonly #settled = new Reading(() => {
    const [owner, taskId] = [this.route.owner(), this.taskId()];
    if (!owner || !taskId || !this.#isPending()) return undefined;
    return this.#source.list({ owner, taskId }).pipe(map(({ summary }) => summary));
  });

  protected readonly icon = gitCompareOutline;
  protected readonly summary = computed(() => this.#settled.value() ?? this.part().summary);
  protected readonly words = computed(() => summaryWords(this.summary()));
  protected readonly undone = computed(() => {
    const [summary, { size }] = [this.summary(), this.#history.undoneIn(this.taskId())];
    if (size === 0 || summary.state !== 'ready') return '';
    return size < summary.files ? $localize`Partly undone` : $localize`Undone`;
  });
}
