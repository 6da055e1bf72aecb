import { Component, computed, input, linkedSignal, output, viewChild } from '@angular/core';
import type { Command } from '../../../../protocol/agent-options';
import { OptionList, type ListedOption } from '../option-list';
import { commandsMatching, textOfCommand } from './slash-commands';

/** Offers the agent's commands while the message is a slash and the start of a name. */
@Component({
  selector: 'hf-command-menu',
  imports: [OptionList],
  template: `
    @if (options().length) {
      <div class="panel">
        <hf-option-list
          aria-label="Commands"
          i18n-aria-label
          [options]="options()"
          (picked)="complete($event)"
        />
      </div>
    } @else if (awaited(); as command) {
      <p class="hint truncate" role="status">/{{ command.name }} {{ command.hint }}</p>
    }
  `,
  styleUrl: '../panel.css',
  styles: `
    .panel {
      --hf-description-lines: 2;
    }
    p {
      margin: 0;
      padding: 10px 18px 0;
    }
  `,
})
export class CommandMenu {
  readonly commands = input.required<readonly Command[]>();
  /** What is in the composer. */
  readonly text = input.required<string>();
  /** The composer's text once a command has been picked. */
  readonly completed = output<string>();

  /** The list, while it is shown. */
  readonly list = viewChild(OptionList);

  /** Escape hides the list until the text changes. */
  readonly #dismissed = linkedSignal({ source: this.text, computation: () => false });

  protected readonly options = computed((): ListedOption[] =>
    (this.#dismissed() ? [] : commandsMatching(this.commands(), this.text())).map(
      ({ name, hint, description }) => ({ id: name, label: `/${name}`, hint, description }),
    ),
  );

  /** The command whose arguments are to be typed next. */
  protected readonly awaited = computed(() =>
    this.commands().find(({ name, hint }) => hint && textOfCommand(name) === this.text()),
  );

  /** Takes the text box's keys that work the list, and prevents their default. */
  onKey(event: KeyboardEvent): void {
    const active = this.list()?.active();
    if (!active || event.shiftKey || event.ctrlKey || event.metaKey) return;
    // A name that is typed in full has nothing to complete, so Enter keeps its usual meaning.
    if (event.key === 'Enter' && active.label === this.text()) return;
    if (event.key === 'Escape') this.#dismissed.set(true);
    else if (event.key === 'Tab') this.complete(active.id);
    else return this.list()?.onKey(event);
    event.preventDefault();
  }

  protected complete(name: string): void {
    this.completed.emit(textOfCommand(name));
  }
}
