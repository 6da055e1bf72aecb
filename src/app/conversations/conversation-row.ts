import { Component, computed, inject, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { IonIcon } from '@ionic/angular/ion-icon';
import { archiveOutline, pin } from 'ionicons/icons';
import { formatBriefly } from '../common/format-time';
import { AppVisibility } from '../lifecycle/app-visibility';
import { isSubagent } from '../storage/conversation-state';
import type { ConversationView } from '../tasks/view/conversation-view';
import { PlaceLine } from './place-line';
import { shownTitle } from './shown-title';

/** A link to a conversation with what it is doing, and its sub-agents under it. */
@Component({
  selector: 'hf-conversation-row',
  imports: [IonIcon, PlaceLine, RouterLink],
  template: `
    @let conversation = view().conversation;
    <a
      class="row"
      [routerLink]="['/chat', conversation.id]"
      [attr.aria-current]="visibility.conversationId() === conversation.id ? 'page' : null"
    >
      <span class="row-text">
        <span class="title-line">
          <span class="truncate" dir="auto" [class.unread]="conversation.unread">{{
            titleOf(conversation)
          }}</span>
          @if (!line()) {
            <time class="hint">{{ formatBriefly(conversation.updatedAt) }}</time>
          }
        </span>
        @if (!isSubagent(conversation)) {
          <hf-place-line [place]="conversation" />
        }
        @if (line()) {
          <span class="hint truncate" [class]="view().activity">{{ line() }}</span>
        }
      </span>
      @if (conversation.archived && !isSubagent(conversation)) {
        <ion-icon role="img" aria-label="Archived" i18n-aria-label [icon]="icons.archiveOutline" />
      } @else if (conversation.pinned) {
        <ion-icon role="img" aria-label="Pinned" i18n-aria-label [icon]="icons.pin" />
      }
      @if (view().activity !== 'idle') {
        <span class="dot" [class]="view().activity"></span>
      } @else if (conversation.unread) {
        <span class="dot running" role="img" aria-label="Unread" i18n-aria-label></span>
      }
    </a>
    @for (subagent of subagents(); track subagent.conversation.id) {
      <hf-conversation-row class="child" [view]="subagent" [brief]="brief()" />
    }
  `,
  styles: `
    :host {
      display: block;
    }
    .child {
      margin-inline-start: 14px;
      border-inline-start: 1px solid var(--hf-border);
    }
    .row {
      display: flex;
    }
    .row > ion-icon {
      font-size: 14px;
    }
    [aria-current] {
      background: var(--hf-raised);
    }
    .title-line > :first-child {
      font-weight: 500;
    }
    .title-line > .unread {
      font-weight: 700;
    }
    span.hint {
      font-size: 0.8125rem;
    }
    .running {
      color: var(--hf-accent);
    }
    .asking,
    .unsent,
    .unconfirmed {
      color: var(--hf-attention);
    }
    .needs_attention {
      color: var(--hf-danger);
    }
  `,
})
export class ConversationRow {
  readonly view = input.required<ConversationView>();
  /** Leaves out the sub-agents that have ended. */
  readonly brief = input(false);

  protected readonly visibility = inject(AppVisibility);
  protected readonly icons = { archiveOutline, pin };
  protected readonly isSubagent = isSubagent;
  protected readonly formatBriefly = formatBriefly;
  protected readonly titleOf = shownTitle;
  protected readonly subagents = computed(() =>
    this.view().subagents.filter(({ activity }) => !this.brief() || activity !== 'idle'),
  );

  protected readonly line = computed(() => {
    const { activity, lastRun, conversation } = this.view();
    const doing = {
      asking: $localize`Needs your answer`,
      needs_attention: $localize`Needs attention`,
      unsent: $localize`Waiting to be sent`,
      unconfirmed: $localize`Not confirmed yet`,
      running: $localize`Running`,
    };
    if (activity !== 'idle') return doing[activity];
    const endings = {
      completed: $localize`Finished`,
      failed: $localize`Failed`,
      cancelled: $localize`Stopped`,
    };
    if (isSubagent(conversation) && lastRun) return endings[lastRun];
    return conversation.gone ? $localize`Holds unsent text` : '';
  });
}
