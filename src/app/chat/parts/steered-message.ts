import { Component, input } from '@angular/core';
import { UserText } from './user-text';

/** A message that the user sent into a running turn, at the place where the agent took it. */
@Component({
  selector: 'hf-steered-message',
  imports: [UserText],
  template: `
    <div class="steered">
      <hf-user-text class="bubble" [text]="text()" />
      <span class="hint" i18n>You, while the agent worked</span>
    </div>
  `,
  styles: `
    .steered {
      display: flex;
      flex-direction: column;
      align-items: flex-end;
      gap: 2px;
    }
    .hint {
      font-size: 0.8125rem;
    }
  `,
})
export class SteeredMessage {
  readonly text = input.required<string>();
}
