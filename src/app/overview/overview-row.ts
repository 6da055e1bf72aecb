import { Component, computed, inject, input } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { RouterLink } from '@angular/router';
import { switchMap } from 'rxjs';
import { AskCard } from '../chat/parts/ask-card';
import { outcomeCause } from '../chat/status/ending-words';
import { statusWords } from '../chat/status/status-words';
import { formatBriefly } from '../common/format-time';
import { PlaceLine } from '../conversations/place-line';
import { previewOf } from '../conversations/preview';
import { shownTitle } from '../conversations/shown-title';
import type { Message } from '../storage/records';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { currentStep, isShort, openAsks } from '../tasks/reply/current-step';
import type { ConversationView } from '../tasks/view/conversation-view';
import { askerOf, type Group } from './overview-groups';
import { RemoteSteps } from './remote-steps';

/** One conversation in the overview: where it runs, how it stands, and its ask if that is short. */
@Component({
  selector: 'hf-overview-row',
  imports: [AskCard, PlaceLine, RouterLink],
  template: `
    @let conversation = view().conversation;
    <a class="row" [routerLink]="['/chat', shownId()]">
      <span class="row-text">
        <span class="title-line">
          <strong class="truncate" dir="auto">{{ titleOf(conversation) }}</strong>
          <time class="hint">{{ formatBriefly(conversation.updatedAt) }}</time>
        </span>
        <hf-place-line [place]="conversation" />
        @if (!shortAsk() && line()) {
          <span class="line" dir="auto" [class]="group()">{{ line() }}</span>
        }
      </span>
    </a>
    @if (shortAsk(); as ask) {
      <hf-ask-card [ask]="ask" [task]="task()" />
    }
  `,
  styleUrl: './overview-row.css',
})
export class OverviewRow {
  readonly view = input.required<ConversationView>();
  readonly group = input.required<Group>();
  readonly lastMessage = input<Message>();

  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #steps = inject(RemoteSteps);

  protected readonly titleOf = shownTitle;
  protected readonly formatBriefly = formatBriefly;
  protected readonly shownId = computed(() => askerOf(this.view()).conversation.id);

  readonly #live = toSignal(
    toObservable(this.shownId).pipe(switchMap((id) => this.#coordinator.watch(id))),
  );
  protected readonly task = computed(() => {
    const { tasks = [], shared } = this.#live() ?? {};
    const all = [...tasks, ...(shared?.run ? [shared.run] : [])].filter(
      ({ treeStop }) => !treeStop,
    );
    return (
      all.find(({ progress }) => progress === 'asking') ??
      all.find(({ parts }) => parts.length) ??
      all[0]
    );
  });
  readonly #ask = computed(() => openAsks(this.task()?.parts ?? [])[0]);
  protected readonly shortAsk = computed(() => [this.#ask()].find((ask) => ask && isShort(ask)));

  protected readonly line = computed(() => previewOf(this.#news() ?? ''));

  #news(): string | undefined {
    const [{ activity, conversation }, task] = [this.view(), this.task()];
    if (activity === 'asking') return this.#ask()?.questions[0]?.title;
    if (activity === 'idle') {
      const { outcome, role, text } = this.lastMessage() ?? {};
      return outcome ? outcomeCause(outcome) : role === 'assistant' ? text : undefined;
    }
    if (!task) return this.#steps.of(conversation) || $localize`Working…`;
    const { text, tone } = statusWords(task);
    return (tone === 'live' && currentStep(task.parts)) || text;
  }
}
