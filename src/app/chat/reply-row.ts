import { Component, computed, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { copyOutline, ellipsisHorizontal } from 'ionicons/icons';
import type { Message } from '../storage/records';
import type { ReplyPart } from '../storage/reply-part';
import { changesIn, CUT_OFF, hasOutput, isCutOff } from '../tasks/reply/reply';
import type { TaskView } from '../tasks/engine/task-view';
import { ChangesLine } from '../workspace/changes/changes-line';
import { noticeWords } from './status/ending-words';
import { MessageActions } from './message-actions';
import { ReplyNotices } from './parts/reply-notices';
import { ReplyParts } from './parts/reply-parts';

/** A reply, streaming or stored, with its notices and its buttons. */
@Component({
  selector: 'hf-reply-row',
  imports: [ChangesLine, IonIcon, ReplyNotices, ReplyParts],
  templateUrl: './reply-row.html',
  styles: `
    :host {
      display: block;
    }
    article {
      min-height: 1px;
    }
    .actions {
      display: flex;
      margin: 2px -9px -8px;
    }
    .hint {
      margin: 0 0 8px;
    }
    .notice {
      margin-top: 10px;
    }
  `,
})
export class ReplyRow {
  readonly parts = input.required<readonly ReplyPart[]>();
  readonly conversationId = input.required<string>();
  readonly replyId = input.required<string>();
  /** The stored message, which exists once the reply has ended. */
  readonly message = input<Message>();
  /** The running task, while the reply is streaming. */
  readonly task = input<TaskView>();
  /** Whether this is the last row. Only the last reply can be continued. */
  readonly last = input(false);

  protected readonly actions = inject(MessageActions);
  protected readonly icons = { copyOutline, ellipsisHorizontal };
  protected readonly cutOffWords = noticeWords(CUT_OFF);
  protected readonly cutOff = computed(() => this.parts().some(isCutOff));
  protected readonly changes = computed(() => changesIn(this.parts()));
  protected readonly empty = computed(() => !hasOutput(this.parts()));
}
