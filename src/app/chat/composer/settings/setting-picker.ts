import {
  afterNextRender,
  Component,
  computed,
  ElementRef,
  input,
  output,
  signal,
  viewChild,
} from '@angular/core';
import type { Setting } from '../../../../protocol/agent-options';
import { OptionList } from '../option-list';

/** A longer list gets a search box. */
const LONGEST_PLAIN_LIST = 8;

/** The options of one setting. */
@Component({
  selector: 'hf-setting-picker',
  imports: [OptionList],
  template: `
    @if (searchable()) {
      <input
        #search
        class="input"
        type="search"
        aria-label="Filter"
        i18n-aria-label
        placeholder="Filter"
        i18n-placeholder
        [attr.aria-controls]="list.id"
        [attr.aria-activedescendant]="list.activeId()"
        (input)="query.set(search.value)"
        (keydown)="list.onKey($event)"
      />
    }
    <hf-option-list
      #list
      [attr.aria-label]="setting().name"
      [style.display]="matches().length ? null : 'none'"
      [options]="matches()"
      [chosen]="setting().value"
      (picked)="picked.emit($event)"
    />
    @if (!matches().length) {
      <p class="hint" role="status" i18n>Nothing to choose from.</p>
    }
  `,
  styles: `
    :host {
      display: contents;
      border-radius: inherit;
    }
    input {
      flex: none;
      width: auto;
      min-height: 44px;
      margin: 8px 8px 2px;
      padding-block: 6px;
    }
    p {
      margin: 14px 18px;
    }
  `,
})
export class SettingPicker {
  readonly setting = input.required<Setting>();
  readonly picked = output<string>();

  protected readonly query = signal('');
  protected readonly searchable = computed(
    () => this.setting().options.length > LONGEST_PLAIN_LIST,
  );
  protected readonly matches = computed(() => {
    const words = this.query().toLowerCase().split(/\s+/);
    return this.setting().options.filter(({ id, label }) =>
      words.every((word) => `${label} ${id}`.toLowerCase().includes(word)),
    );
  });

  private readonly list = viewChild.required(OptionList);
  private readonly search = viewChild<ElementRef<HTMLInputElement>>('search');

  constructor() {
    afterNextRender(() => {
      // On a touch screen, the search box would raise the keyboard over half of the list.
      const search = matchMedia('(pointer: coarse)').matches ? undefined : this.search();
      (search?.nativeElement ?? this.list()).focus();
    });
  }
}
