import { Component, computed, input } from '@angular/core';
import type { ReplyPart } from '../../storage/reply-part';
import { isCutOff } from '../../tasks/reply/reply';
import { noticeWords } from '../status/ending-words';

/** The server's notices about a reply. They sit above it, apart from the agent's own words. */
@Component({
  selector: 'hf-reply-notices',
  template: `
    @for (notice of notices(); track $index) {
      <p class="notice">{{ notice }}</p>
    }
  `,
  styles: ':host { display: contents; } p { margin: 0 0 10px; }',
})
export class ReplyNotices {
  readonly parts = input.required<readonly ReplyPart[]>();

  protected readonly notices = computed(() =>
    this.parts()
      .filter((part) => part.kind === 'notice')
      .filter((notice) => !isCutOff(notice))
      .map(noticeWords),
  );
}
