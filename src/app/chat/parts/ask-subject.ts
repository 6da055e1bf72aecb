import { Component, computed, input } from '@angular/core';
import { Markdown } from '../../markdown/markdown';
import type { Question } from '../../storage/reply-part';
import { HunksView } from './hunks-view';
import { revealed } from './revealed';

/** Past either limit the box scrolls. A hint says so, because a phone shows no scroll bar. */
const LINES_IN_VIEW = 10;
const CHARS_IN_VIEW = 400;

/** Shows what the user is asked to approve: the plan, the command, the change and any other details. */
@Component({
  selector: 'hf-ask-subject',
  imports: [HunksView, Markdown],
  template: `
    @let asked = question();
    @if (asked.markdown; as plan) {
      @if (open()) {
        <hf-markdown class="plan" [text]="plan" />
      } @else {
        <details>
          <summary i18n>Show the plan</summary>
          <hf-markdown [text]="plan" />
        </details>
      }
    }
    @if (asked.command || asked.hunks?.length || asked.detail) {
      <div class="subject" [class.scrolls]="size().scrolls" tabindex="0">
        @if (asked.command) {
          <pre class="verbatim" dir="ltr">{{ command() }}</pre>
        }
        @if (asked.hunks?.length) {
          <hf-hunks [hunks]="asked.hunks ?? []" />
        }
        @if (asked.detail) {
          <pre class="verbatim">{{ detail() }}</pre>
        }
      </div>
    }
    @if (asked.truncated) {
      <p class="notice danger" i18n>
        This is too long to show whole. Allowing it also allows the part that is left out.
      </p>
    } @else if (open() && size().scrolls) {
      <p class="hint" i18n>Lines: {{ size().lines }}. Scroll the box to read to the end.</p>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    .subject {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 8px;
    }
    hf-markdown {
      margin: 0;
    }
    .plan {
      --hf-background: var(--hf-raised);
      padding: 12px 12px 0;
      border-radius: 10px;
      background: var(--hf-raised);
    }
    details {
      margin-block: -10px;
    }
    .scrolls {
      max-height: 45vh;
      overflow-y: auto;
    }
    p {
      margin: 0;
    }
  `,
})
export class AskSubject {
  readonly question = input.required<Question>();
  readonly open = input(false);

  protected readonly command = computed(() => revealed(this.question().command ?? ''));
  protected readonly detail = computed(() => revealed(this.question().detail ?? ''));

  protected readonly size = computed(() => {
    const { command, detail, hunks = [] } = this.question();
    const lines = [
      ...[command, detail].flatMap((text) => text?.split('\n') ?? []),
      ...hunks.flatMap((hunk) => hunk.lines),
    ];
    const scrolls = lines.length > LINES_IN_VIEW || lines.join('').length > CHARS_IN_VIEW;
    return { lines: lines.length, scrolls };
  });
}
