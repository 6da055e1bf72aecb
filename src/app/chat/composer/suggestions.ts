import { Component, input, linkedSignal, output, viewChild } from '@angular/core';
import { OptionList, type ListedOption } from './option-list';

/** A list over the composer that completes what is being typed, and takes the text box's keys. */
@Component({
  selector: 'hf-suggestions',
  imports: [OptionList],
  template: `
    @if (options().length && !dismissed()) {
      <div class="panel">
        <hf-option-list
          [attr.aria-label]="label()"
          [options]="options()"
          (picked)="picked.emit($event)"
        />
      </div>
    }
  `,
  styleUrl: './panel.css',
  styles: '.panel { --hf-description-lines: 2; }',
})
export class Suggestions {
  readonly label = input.required<string>();
  readonly options = input.required<readonly ListedOption[]>();
  /** What has been typed of an option's label. */
  readonly typed = input.required<string>();
  readonly picked = output<string>();

  /** The list, while it is shown. */
  readonly list = viewChild(OptionList);

  /** Escape hides the list until the text changes. */
  protected readonly dismissed = linkedSignal({ source: this.typed, computation: () => false });

  /** Takes the text box's keys that work the list, and prevents their default. */
  onKey(event: KeyboardEvent): void {
    const active = this.list()?.active();
    if (!active || event.shiftKey || event.ctrlKey || event.metaKey) return;
    // A name that is typed in full has nothing to complete, so Enter keeps its usual meaning.
    if (event.key === 'Enter' && active.label === this.typed()) return;
    if (event.key === 'Escape') this.dismissed.set(true);
    else if (event.key === 'Tab') this.picked.emit(active.id);
    else return this.list()?.onKey(event);
    event.preventDefault();
  }
}
