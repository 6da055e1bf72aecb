import { Component, input } from '@angular/core';
import { Markdown } from '../../markdown/markdown';
import type { ReplyPart } from '../../storage/reply-part';
import type { TaskView } from '../../tasks/engine/task-view';
import { AskCard } from './ask-card';
import { PlanList } from './plan-list';
import { ThinkingCard } from './thinking-card';
import { ToolCard } from './tool-card';

/** A reply's parts, in the order that the agent produced them. */
@Component({
  selector: 'hf-reply-parts',
  imports: [AskCard, Markdown, PlanList, ThinkingCard, ToolCard],
  template: `
    @for (part of parts(); track $index) {
      @switch (part.kind) {
        @case ('text') {
          <hf-markdown [text]="part.text" [streaming]="$last && task() !== undefined" />
        }
        @case ('thinking') {
          <hf-thinking-card [text]="part.text" />
        }
        @case ('tool') {
          <hf-tool-card [tool]="part" />
        }
        @case ('plan') {
          <hf-plan-list [items]="part.items" />
        }
        @case ('ask') {
          <hf-ask-card [ask]="part" [task]="task()" />
        }
      }
    }
  `,
  styles:
    ':host { display: flow-root; } :host > * { display: block; } :host > * + * { margin-top: 10px; } :host > hf-markdown:not(:last-child) { margin-bottom: 0; } :host > hf-markdown + * { margin-top: 0; }',
})
export class ReplyParts {
  readonly parts = input.required<readonly ReplyPart[]>();
  /** Present while the reply is arriving. */
  readonly task = input<TaskView>();
}
