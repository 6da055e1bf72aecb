import { Component, input } from '@angular/core';
import { ConversationRow } from '../../conversations/conversation-row';
import type { SharedView } from '../../tasks/engine/task-view';
import type { ConversationView } from '../../tasks/view/conversation-view';
import { PlanList } from '../parts/plan-list';

/** Shows a session's plan, sub-agents and activity log. */
@Component({
  selector: 'hf-session-panel',
  imports: [ConversationRow, PlanList],
  template: `
    @let state = session();
    @if (state?.todos?.length && state?.run) {
      <hf-plan-list [items]="state.todos" />
    }
    @if (subagents().length) {
      <section class="part" aria-label="Sub-agents" i18n-aria-label>
        <h2 class="section-title" i18n>Sub-agents</h2>
        @for (subagent of subagents(); track subagent.conversation.id) {
          <hf-conversation-row [view]="subagent" />
        }
      </section>
    }
    @if (state?.activities?.length) {
      <details class="hint">
        <summary i18n>Activity</summary>
        <ul>
          @for (activity of state.activities; track activity.id) {
            <li>{{ activity.summary || activity.target }}</li>
          }
        </ul>
      </details>
    }
  `,
  styles: `
    :host > * {
      display: block;
      margin-top: 14px;
    }
    section {
      padding: 10px 2px 2px;
    }
    h2 {
      margin: 0 12px;
    }
    ul {
      margin: 0;
      overflow-wrap: anywhere;
    }
  `,
})
export class SessionPanel {
  readonly session = input<SharedView>();
  readonly subagents = input.required<readonly ConversationView[]>();
}
