import {
  Component,
  computed,
  effect,
  ElementRef,
  inject,
  input,
  output,
  signal,
} from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { Platform } from '@ionic/angular/platform';
import { chevronDownOutline, optionsOutline } from 'ionicons/icons';
import type { Setting, SettingValues } from '../../../../protocol/agent-options';
import { SettingPicker } from './setting-picker';
import { isOffered, valueLabel } from './setting-values';

/** Android's Back button closes a panel as it closes Ionic's overlays, which have this priority. */
const BACK_PRIORITY = 100;

type Panel = 'mode' | 'model' | 'others';

/** A setting that has a button of its own. */
interface Chip {
  readonly panel: Panel;
  readonly setting: Setting;
  /** The button's accessible name. */
  readonly name: string;
}

/** The line under the message box: the mode, the model, and a button for the other settings. */
@Component({
  selector: 'hf-settings-bar',
  imports: [IonIcon, SettingPicker],
  templateUrl: './settings-bar.html',
  styleUrls: ['../panel.css', './settings-bar.css'],
  host: {
    '(keydown.escape)': 'close()',
    '(document:pointerdown)': 'closeIfOutside($event)',
    '(document:focusin)': 'closeIfOutside($event)',
  },
})
export class SettingsBar {
  /** Each has the value that the next task will run with. */
  readonly settings = input.required<readonly Setting[]>();
  readonly chosen = output<SettingValues>();

  protected readonly icons = { chevronDownOutline, optionsOutline };
  protected readonly isOffered = isOffered;
  protected readonly valueLabel = valueLabel;
  protected readonly open = signal<Panel | undefined>(undefined);

  protected readonly chips = computed(() =>
    (['mode', 'model'] as const).flatMap((panel): Chip[] => {
      const setting = this.settings().find(({ category }) => category === panel);
      if (!setting) return [];
      const label = valueLabel(setting);
      const name =
        panel === 'mode' ? $localize`Mode: ${label}:name:` : $localize`Model: ${label}:name:`;
      return [{ panel, setting, name }];
    }),
  );

  protected readonly others = computed(() =>
    this.settings().filter((each) => !this.chips().some(({ setting }) => setting === each)),
  );

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  #opener?: HTMLElement;

  constructor() {
    const { backButton } = inject(Platform);
    effect((onCleanup) => {
      if (!this.open()) return;
      const back = backButton.subscribeWithPriority(BACK_PRIORITY, () => this.close());
      onCleanup(() => back.unsubscribe());
    });
  }

  protected toggle(panel: Panel, opener: HTMLElement): void {
    this.#opener = opener;
    this.open.update((open) => (open === panel ? undefined : panel));
  }

  protected choose({ id }: Setting, value: string): void {
    this.chosen.emit({ [id]: value });
  }

  protected close(): void {
    if (this.open()) this.#opener?.focus();
    this.open.set(undefined);
  }

  protected closeIfOutside(event: Event): void {
    if (!event.composedPath().includes(this.#host)) this.open.set(undefined);
  }
}
