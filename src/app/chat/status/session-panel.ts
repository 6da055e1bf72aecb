import { Component, computed, inject, input } from '@angular/core';
import { ConversationRow } from '../../conversations/conversation-row';
import type { SharedView } from '../../tasks/engine/task-view';
import { ConversationControls } from '../../tasks/view/conversation-controls';
import type { ConversationView } from '../../tasks/view/conversation-view';
import { PlanList } from '../parts/plan-list';

/** Shows a conversation's sub-agents, and a session's plan and activity log. */
@Component({
  selector: 'hf-session-panel',
  imports: [ConversationRow, PlanList],
  template: `
    @let state = session();
    @if (state?.todos?.length && state?.run) {
      <hf-plan-list [items]="state.todos" />
    }
    @if (view().subagents.length) {
      <section class="part" aria-label="Sub-agents" i18n-aria-label>
        <h2 class="section-title" i18n>Sub-agents</h2>
        @for (subagent of view().subagents; track subagent.conversation.id) {
          <hf-conversation-row [view]="subagent" />
        }
        @if (view().stoppingSubagents) {
          <p class="hint" role="status" i18n>Stopping…</p>
        } @else if (stoppable()) {
          <button class="button small" (click)="controls.stopSubagents(view())" i18n>
            Stop sub-agents
          </button>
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
    section > :is(p, button) {
      margin: 4px 12px 10px;
    }
    ul {
      margin: 0;
      overflow-wrap: anywhere;
    }
  `,
})
export class SessionPanel {
  readonly session = input<SharedView>();
  readonly view = input.required<ConversationView>();

  protected readonly controls = inject(ConversationControls);
  /** Only the task protocol can stop them together. */
  protected readonly stoppable = computed(() =>
    this.view().subagents.some(
      ({ activity, conversation }) => activity !== 'idle' && conversation.spawnedBy,
    ),
  );
}
