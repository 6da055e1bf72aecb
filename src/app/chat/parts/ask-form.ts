import { Component, computed, input, model, output } from '@angular/core';
import type { AskOption, FormField, FormValues } from '../../../protocol/task-events';
import { optionLabel } from './answer-words';
import { isComplete, questionsOf, valuesOf, type Entries, type Entry } from './ask-fields';

let nextId = 0;

/** An agent's questions as a form, with its other options beside the button that sends it. */
@Component({
  selector: 'hf-ask-form',
  templateUrl: './ask-form.html',
  styleUrl: './ask-form.css',
})
export class AskForm {
  readonly fields = input.required<readonly FormField[]>();
  readonly options = input.required<readonly AskOption[]>();
  readonly entries = model.required<Entries>();
  readonly filled = output<FormValues>();
  /** The id of the option that was pressed instead. */
  readonly picked = output<string>();

  protected readonly id = `ask-form-${nextId++}`;
  protected readonly label = optionLabel;
  protected readonly questions = computed(() => questionsOf(this.fields()));
  readonly #values = computed(() => valuesOf(this.fields(), this.entries()));
  protected readonly complete = computed(() => isComplete(this.fields(), this.#values()));

  /** For apps that cannot show a form, the options may repeat its choices. */
  protected readonly otherOptions = computed(() => {
    const choices = this.fields().flatMap(({ options = [] }) => options.map(({ label }) => label));
    return this.options().filter(({ label, kind }) => kind === 'deny' || !choices.includes(label));
  });

  protected textIn({ id }: FormField): string {
    const entry = this.entries().get(id);
    return typeof entry === 'string' ? entry : '';
  }

  protected isChosen({ id }: FormField, optionId: string): boolean {
    const entry = this.entries().get(id);
    return typeof entry === 'object' ? entry.includes(optionId) : entry === optionId;
  }

  /** A second tap takes a choice back, unless it is the one choice that is required. */
  protected toggle(field: FormField, optionId: string): void {
    const wasChosen = this.isChosen(field, optionId);
    if (field.type === 'choice')
      return this.enter(field, wasChosen && !field.required ? '' : optionId);
    const all = (field.options ?? []).map(({ id }) => id);
    this.enter(
      field,
      all.filter((id) => (id === optionId ? !wasChosen : this.isChosen(field, id))),
    );
  }

  protected enter({ id }: FormField, entry: Entry): void {
    this.entries.update((entries) => new Map(entries).set(id, entry));
  }

  protected submit(event: Event): void {
    event.preventDefault();
    if (this.complete()) this.filled.emit(this.#values());
  }
}
