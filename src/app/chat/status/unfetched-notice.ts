import { Component, inject, resource } from '@angular/core';
import { describeFetchProblem } from '../../common/problems';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';

/** Sync usually has the first page by this time, so it is not fetched twice. */
const PATIENCE_MS = 1500;

/** Fills the page of a conversation that the server lists and this device has not fetched yet. */
@Component({
  selector: 'hf-unfetched-notice',
  template: `
    <div role="status">
      @if (fetching.error(); as error) {
        <div class="notice">
          <p>
            <span i18n>This conversation is not on this device yet.</span>&ngsp;{{
              describe(error)
            }}
          </p>
          <div><button class="button small" (click)="fetching.reload()" i18n>Retry</button></div>
        </div>
      } @else {
        <p class="hint" i18n>Loading…</p>
      }
    </div>
  `,
  styles: ':host { display: block; padding-top: 14px; } .hint { text-align: center; }',
})
export class UnfetchedNotice {
  readonly #chat = inject(ConversationTimeline);

  protected readonly describe = describeFetchProblem;
  /** Sync fetches it too, but keeps its failures to itself. This tells the user why nothing comes. */
  protected readonly fetching = resource({
    params: this.#chat.id,
    loader: async ({ abortSignal }) => {
      await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
      if (!abortSignal.aborted) await this.#chat.loadEarlier();
    },
  });
}
