import { Component, computed, input } from '@angular/core';
import { directionOf, RIGHT_TO_LEFT, type Direction } from '../../markdown/direction';

/** Neighbouring lines that have the same writing direction. */
interface Run {
  readonly direction: Direction;
  text: string;
}

/** Shows text as written. Each line gets its own writing direction, and code is left to right. */
@Component({
  selector: 'hf-plain-text',
  template: `
    @for (run of runs(); track $index) {
      <div [dir]="run.direction">
        @for (piece of piecesOf(run); track $index) {
          <span [attr.dir]="$odd ? 'ltr' : null" [textContent]="piece"></span>
        }
      </div>
    }
  `,
  styles: ':host { display: block; white-space: pre-wrap; overflow-wrap: anywhere; }',
})
export class PlainText {
  readonly text = input.required<string>();

  protected readonly runs = computed(() => runsOf(this.text()));

  /** Splits out code and URLs, at the odd indexes. Right-to-left text would move their punctuation. */
  protected piecesOf({ direction, text }: Run): string[] {
    return direction === 'rtl' ? text.split(/(`[^`\n]+`|https?:\/\/[!-~]*[\w/])/) : [text];
  }
}

function runsOf(text: string): Run[] {
  if (!RIGHT_TO_LEFT.test(text)) return [{ direction: 'ltr', text }];
  const runs: Run[] = [];
  let fenced = false;
  for (const line of text.split(/(?<=\n)/)) {
    const fence = /^\s*```[^`]*$/.test(line);
    const last = runs.at(-1);
    const direction = fenced || fence ? 'ltr' : (directionOf(line) ?? last?.direction ?? 'ltr');
    if (fence) fenced = !fenced;
    if (last?.direction === direction) last.text += line;
    else runs.push({ direction, text: line });
  }
  return runs;
}
