import { Component, computed, inject, input, linkedSignal } from '@angular/core';
import type { ReplyPart } from '../../storage/reply-part';
import type { TaskView } from '../../tasks/engine/task-view';
import { OpenedRows } from './layout/opened-rows';
import { layoutOf, type ReplyLayout } from './layout/reply-layout';
import type { RowContext } from './layout/reply-rows';
import { ReplyBlock } from './reply-block';
import { toolOwnerOf } from './tools/tool-owner';

/** A reply's parts, in the order that the agent produced them. */
@Component({
  selector: 'hf-reply-parts',
  imports: [ReplyBlock],
  // The task is new after every delta, so only the blocks that can need it are given it.
  template: `
    @for (block of layout().blocks; track block.id) {
      <hf-reply-block
        [block]="block"
        [owner]="owner()"
        [task]="block.pinned ? task() : undefined"
        [live]="task() !== undefined"
        [growingAt]="$last && task() ? parts().length - 1 : undefined"
      />
    }
  `,
  styles: ':host { display: flow-root; }',
})
export class ReplyParts {
  readonly parts = input.required<readonly ReplyPart[]>();
  readonly conversationId = input.required<string>();
  /** The id of the reply, or of the message whose unfinished reply this is. */
  readonly messageId = input.required<string>();
  /** Present while the reply is arriving. */
  readonly task = input<TaskView>();

  readonly #openedRows = inject(OpenedRows);
  readonly #context = computed(
    (): RowContext => ({
      opened: this.#openedRows.of(this.owner().requestId),
      live: this.task() !== undefined,
    }),
    { equal: (a, b) => a.opened === b.opened && a.live === b.live },
  );

  protected readonly owner = computed(() => toolOwnerOf(this.conversationId(), this.messageId()));
  protected readonly layout = linkedSignal<[readonly ReplyPart[], RowContext], ReplyLayout>({
    source: () => [this.parts(), this.#context()],
    computation: ([parts, context], previous) => layoutOf(parts, context, previous?.value),
  });
}
