import { Component, computed, input } from '@angular/core';
import type { Choice, Question } from '../../storage/reply-part';
import { answerWords, filledLines } from './answer-words';

/** The answer that counted for one question, and any from this device that came too late. */
@Component({
  selector: 'hf-ask-answer',
  template: `
    @if (lines().length) {
      <dl>
        @for (line of lines(); track $index) {
          <dt class="hint" dir="auto">{{ line.label }}</dt>
          <dd dir="auto">{{ line.words }}</dd>
        }
      </dl>
    } @else if (answerWords(question(), given()); as answer) {
      <p class="hint" i18n>Answer: {{ answer }}</p>
    }
    @if (answerWords(question(), tooLate()); as late) {
      <p class="notice" i18n>Your answer came too late, and did not count: {{ late }}</p>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    dl,
    dd,
    p {
      margin: 0;
      white-space: pre-wrap;
    }
    dd + dt {
      margin-top: 8px;
    }
  `,
})
export class AskAnswer {
  readonly question = input.required<Question>();
  readonly given = input<Choice>();
  readonly tooLate = input<Choice>();

  protected readonly answerWords = answerWords;
  protected readonly lines = computed(() => filledLines(this.question(), this.given()));
}
