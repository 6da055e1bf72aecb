import { Component, computed, input, output, viewChild } from '@angular/core';
import type { Command } from '../../../../protocol/agent-options';
import type { ListedOption } from '../option-list';
import { Suggestions } from '../suggestions';
import { commandsMatching, textOfCommand } from './slash-commands';

/** Offers the agent's commands while the message is a slash and the start of a name. */
@Component({
  selector: 'hf-command-menu',
  imports: [Suggestions],
  template: `
    <hf-suggestions
      label="Commands"
      i18n-label
      [options]="options()"
      [typed]="text()"
      (picked)="complete($event)"
    />
    @if (awaited(); as command) {
      <p class="hint truncate" role="status">/{{ command.name }} {{ command.hint }}</p>
    }
  `,
  styles: 'p { margin: 0; padding: 10px 18px 0; }',
})
export class CommandMenu {
  readonly commands = input.required<readonly Command[]>();
  /** What is in the composer. */
  readonly text = input.required<string>();
  /** The composer's text once a command has been picked. */
  readonly completed = output<string>();

  readonly suggestions = viewChild(Suggestions);

  protected readonly options = computed((): ListedOption[] =>
    commandsMatching(this.commands(), this.text()).map(({ name, hint, description }) => ({
      id: name,
      label: `/${name}`,
      hint,
      description,
    })),
  );

  /** The command whose arguments are to be typed next. */
  protected readonly awaited = computed(() =>
    this.commands().find(({ name, hint }) => hint && textOfCommand(name) === this.text()),
  );

  protected complete(name: string): void {
    this.completed.emit(textOfCommand(name));
  }
}
