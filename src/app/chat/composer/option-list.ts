import {
  afterRenderEffect,
  Component,
  computed,
  ElementRef,
  inject,
  input,
  linkedSignal,
  output,
  untracked,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { checkmarkOutline } from 'ionicons/icons';

export interface ListedOption {
  readonly id: string;
  readonly label: string;
  /** Follows the label on its line, more faintly. */
  readonly hint?: string;
  readonly description?: string;
}

let nextId = 0;

/** A listbox. A text box can drive it, by passing on its keys and naming `activeId` to a screen reader. */
@Component({
  selector: 'hf-option-list',
  imports: [IonIcon],
  template: `
    @for (option of options(); track option.id) {
      <!-- An option does not take the focus, so the on-screen keyboard stays as it is. -->
      <button
        class="row"
        role="option"
        tabindex="-1"
        [id]="id + '-' + $index"
        [class.active]="option === active()"
        [attr.aria-selected]="option.id === (chosen() ?? active()?.id)"
        (mousedown)="$event.preventDefault()"
        (click)="picked.emit(option.id)"
      >
        <span class="row-text" dir="auto">
          <span>
            <span class="name">{{ option.label }}</span>
            @if (option.hint) {
              &ngsp;<span class="hint">{{ option.hint }}</span>
            }
          </span>
          @if (option.description) {
            <span class="hint description">{{ option.description }}</span>
          }
        </span>
        @if (option.id === chosen()) {
          <ion-icon aria-hidden="true" [icon]="checkmark" />
        }
      </button>
    }
  `,
  styleUrl: './option-list.css',
  host: {
    role: 'listbox',
    tabindex: '0',
    '[id]': 'id',
    '[attr.aria-activedescendant]': 'activeId()',
    '(keydown)': 'onKey($event)',
  },
})
export class OptionList {
  readonly options = input<readonly ListedOption[]>([]);
  /** The id of the option that is in force, if the list has such a thing. */
  readonly chosen = input<string>();
  readonly picked = output<string>();

  readonly id = `option-list-${nextId++}`;
  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  /** The same options may arrive again while the user moves through them, which must not reset the place. */
  readonly #ids = computed(() => JSON.stringify(this.options().map(({ id }) => id)));
  readonly #at = linkedSignal({
    source: this.#ids,
    computation: () =>
      untracked(() =>
        Math.max(
          0,
          this.options().findIndex(({ id }) => id === this.chosen()),
        ),
      ),
  });

  /** The option that Enter would pick. */
  readonly active = computed(() => this.options().at(this.#at()));
  readonly activeId = computed(() => this.active() && `${this.id}-${this.#at()}`);

  protected readonly checkmark = checkmarkOutline;

  constructor() {
    afterRenderEffect(() => {
      this.#ids();
      this.#host.children[this.#at()]?.scrollIntoView({ block: 'nearest' });
    });
  }

  /** Moves on an arrow and picks on Enter. It prevents the default of each key that it takes. */
  onKey(event: KeyboardEvent): void {
    const active = this.active();
    if (!active || event.isComposing) return;
    const { length } = this.options();
    if (event.key === 'ArrowDown') this.#at.update((at) => (at + 1) % length);
    else if (event.key === 'ArrowUp') this.#at.update((at) => (at + length - 1) % length);
    else if (event.key === 'Enter') this.picked.emit(active.id);
    else return;
    event.preventDefault();
  }

  focus(): void {
    this.#host.focus();
  }
}
