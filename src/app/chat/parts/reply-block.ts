import { Component, computed, ElementRef, inject, input, linkedSignal } from '@angular/core';
import { Markdown } from '../../markdown/markdown';
import { plainTerminalText } from '../../markdown/terminal-text';
import type { TaskView } from '../../tasks/engine/task-view';
import { waitingToolIds } from '../../tasks/reply/current-step';
import type { ToolOwner } from '../../tasks/view/tool-bodies';
import { AskCard } from './ask-card';
import { OpenedRows } from './layout/opened-rows';
import type { Block } from './layout/reply-layout';
import type { ReplyRow, RunRow } from './layout/reply-rows';
import { PlanList } from './plan-list';
import { SteeredMessage } from './steered-message';
import { ThinkingCard } from './thinking-card';
import { RunLine } from './tools/run-line';
import { runWords } from './tools/run-words';
import { ToolCard } from './tools/tool-card';

/** The height that a row is assumed to have until it has been rendered. */
const ROW_PX = 52;

/**
 * Some rows of a reply. Far from the screen they become one text node of the same height, which
 * keeps a reply of any length cheap, and which the browser's search still finds.
 */
@Component({
  selector: 'hf-reply-block',
  imports: [AskCard, Markdown, PlanList, RunLine, SteeredMessage, ThinkingCard, ToolCard],
  templateUrl: './reply-block.html',
  styleUrl: './reply-block.css',
  host: {
    '[class.lazy]': '!block().pinned',
    '[class.far]': '!rendered()',
    '[style.--height.px]': 'height()',
    '(contentvisibilityautostatechange)': 'onDistanceChange($event)',
  },
})
export class ReplyBlock {
  readonly block = input.required<Block>();
  readonly owner = input.required<ToolOwner>();
  /** Present while the reply is arriving, if the block is pinned. */
  readonly task = input<TaskView>();
  /** Whether the reply is still arriving. */
  readonly live = input(false);
  /** The index of the part that may still grow. */
  readonly growingAt = input<number>();

  readonly #host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  readonly #openedRows = inject(OpenedRows);
  /** The height that it had when it was last rendered, or else a guess. */
  protected readonly height = linkedSignal({
    source: computed(() => this.block().rows.length),
    computation: (count) => count * ROW_PX,
  });
  /** A block that stops being pinned stays rendered until the browser says that it is far away. */
  protected readonly rendered = linkedSignal<boolean, boolean>({
    source: computed(() => this.block().pinned),
    computation: (pinned, previous) => pinned || (previous?.value ?? false),
  });
  protected readonly opened = computed(() => this.#openedRows.of(this.owner().requestId));
  /** The ids of the tools that wait for an approval. */
  protected readonly waitingTools = computed(() =>
    this.task()?.progress === 'asking' ? waitingToolIds(this.task()?.parts ?? []) : [],
  );
  protected readonly plainText = computed(() => this.block().rows.map(textOf).join('\n'));

  protected onDistanceChange(event: Event): void {
    // The event of a diff inside the block arrives here too.
    if (event.target !== this.#host || this.block().pinned) return;
    const { skipped } = event as ContentVisibilityAutoStateChangeEvent;
    if (skipped && this.rendered()) this.height.set(this.#host.getBoundingClientRect().height);
    this.rendered.set(!skipped);
  }

  protected setOpen({ key }: ReplyRow, open: boolean): void {
    this.#openedRows.set(this.owner().requestId, [key], open);
  }

  /** Closing a run closes its cards too, because an open card is never folded away. */
  protected toggleRun({ key, open, stepKeys }: RunRow): void {
    this.#openedRows.set(this.owner().requestId, open ? [key, ...stepKeys] : [key], !open);
  }
}

function textOf(row: ReplyRow): string {
  if (row.kind === 'run') return runWords(row.tools);
  const { part } = row;
  switch (part.kind) {
    case 'text':
    case 'steer':
      return plainTerminalText(part.text);
    case 'thinking':
      return $localize`Thinking`;
    case 'tool':
      return plainTerminalText(part.title);
    case 'plan':
      return part.items.map(({ text }) => text).join('\n');
    case 'ask':
      return part.questions.map(({ title }) => title).join('\n');
  }
}
