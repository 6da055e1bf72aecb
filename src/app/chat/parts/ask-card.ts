import { Component, computed, inject, input } from '@angular/core';
import type { AskPart, Choice } from '../../storage/reply-part';
import { TaskControls } from '../../tasks/engine/task-controls';
import type { TaskView } from '../../tasks/engine/task-view';
import { optionLabel } from './answer-words';
import { AskAnswer } from './ask-answer';
import { AskDrafts } from './ask-drafts';
import { AskForm } from './ask-form';
import { AskSubject } from './ask-subject';
import { revealed } from './revealed';

const NO_CHOICE: Choice = { optionIds: [] };

/** A question or a request for approval. One simple choice takes a tap, and anything more a form. */
@Component({
  selector: 'hf-ask-card',
  imports: [AskAnswer, AskForm, AskSubject],
  templateUrl: './ask-card.html',
  styles: `
    .part {
      display: flex;
      flex-direction: column;
      gap: 10px;
      padding-block: 12px;
      overflow-wrap: anywhere;
    }
    .open {
      --hf-sunken: var(--hf-raised);
      border-color: var(--hf-attention);
      background: var(--hf-attention-soft);
    }
    strong {
      font-weight: 600;
    }
    p {
      margin: 0;
    }
  `,
})
export class AskCard {
  readonly ask = input.required<AskPart>();
  /** Absent once the task has ended. */
  readonly task = input<TaskView>();

  readonly #controls = inject(TaskControls);
  readonly #drafts = inject(AskDrafts);
  protected readonly label = optionLabel;
  protected readonly revealed = revealed;
  /** The answer so far. There is one only while the ask can be answered. */
  protected readonly draft = computed(() => {
    const [task, { id, status }] = [this.task(), this.ask()];
    return task && status === 'open' ? this.#drafts.of(task, id) : undefined;
  });
  protected readonly open = computed(() => this.draft() !== undefined);
  protected readonly oneTap = computed(
    () => this.ask().questions.length === 1 && !this.ask().questions[0]?.multiple,
  );
  protected readonly complete = computed(() =>
    this.ask().questions.every(
      (_, at) => this.choice(at).optionIds.length > 0 || this.choice(at).text?.trim(),
    ),
  );

  protected choice(at: number): Choice {
    return this.draft()?.choices()[at] ?? NO_CHOICE;
  }

  protected pick(at: number, id: string): void {
    if (this.oneTap()) return this.submit([{ optionIds: [id] }]);
    const { optionIds: picked } = this.choice(at);
    const kept = this.ask().questions[at]?.multiple ? picked.filter((each) => each !== id) : [];
    this.change(at, { optionIds: picked.includes(id) ? kept : [...kept, id] });
  }

  protected change(at: number, change: Partial<Choice>): void {
    this.draft()?.choices.set(
      this.ask().questions.map((_, each) =>
        each === at ? { ...this.choice(at), ...change } : this.choice(each),
      ),
    );
  }

  protected submit(choices: readonly Choice[]): void {
    const task = this.task();
    if (task) void this.#controls.answer(task, this.ask(), choices);
  }
}
