import { Component, inject, input } from '@angular/core';
import { Attempt } from '../../common/attempt';
import type { Conversation } from '../../storage/records';
import { ChatExit } from '../chat-exit';
import { ComposerDraft } from '../composer/composer-draft';

/** Takes the composer's place in a conversation that was deleted elsewhere, and offers what is left. */
@Component({
  selector: 'hf-gone-notice',
  template: `
    <div class="notice" role="status">
      <p i18n>This conversation was deleted on another device. What had not been sent is kept.</p>
      @if (draft.text()) {
        <p class="verbatim" dir="auto" tabindex="0">{{ draft.text() }}</p>
      }
      @if (moving.problem()) {
        <p role="alert">{{ moving.problem() }}</p>
      }
      <div>
        <button class="button small" [disabled]="moving.busy()" (click)="move()" i18n>
          Move to a new chat
        </button>
      </div>
    </div>
  `,
  styles: '.verbatim { max-height: 25vh; overflow-y: auto; background: var(--hf-raised); }',
})
export class GoneNotice {
  readonly conversation = input.required<Conversation>();

  readonly #exit = inject(ChatExit);
  protected readonly draft = inject(ComposerDraft);
  protected readonly moving = new Attempt();

  protected move(): Promise<void> {
    return this.moving.run(() => this.#exit.moveToNewChat(this.conversation()));
  }
}
