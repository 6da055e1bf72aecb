import { Component, computed, input } from '@angular/core';
import { Terminal } from '../../../markdown/terminal-text';
import type { ToolPart } from '../../../storage/reply-part';
import { DiffView } from '../diff-view';
import type { ReplyRef } from '../reply-ref';
import { revealed, revealedLine } from '../revealed';

/** What a tool was given and what came of it. */
@Component({
  selector: 'hf-tool-body',
  imports: [DiffView],
  templateUrl: './tool-body.html',
  styleUrl: './tool-body.css',
})
export class ToolBody {
  readonly tool = input.required<ToolPart>();
  readonly reply = input.required<ReplyRef>();

  readonly #terminal = new Terminal();

  protected readonly pathOf = revealedLine;
  protected readonly shown = computed(() => this.tool());
  /** A command's output is read from its end, and a file from its start. */
  protected readonly fromEnd = computed(() => {
    const { category, status } = this.tool();
    return category === 'execute' || status !== 'done';
  });
  protected readonly shownInput = computed(() => revealed(this.shown().input ?? ''));
  protected readonly output = computed(() => {
    const { output, outputTail } = this.shown();
    return this.#terminal.show(output ?? outputTail ?? '');
  });
}
