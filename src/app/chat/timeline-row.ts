import { Component, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { desktopOutline, ellipsisHorizontal, returnDownForwardOutline } from 'ionicons/icons';
import type { TimelineItem } from '../tasks/view/timeline-item';
import { AttachmentChip } from './composer/attachment-chip';
import { isWithdrawn, lateWords } from './status/ending-words';
import { MessageActions } from './message-actions';
import { OutcomeLine } from './status/outcome-line';
import { ReplyRow } from './reply-row';
import { StatusLine } from './status/status-line';
import { UserText } from './parts/user-text';

/** One row of a conversation: a message, or a line about one. */
@Component({
  selector: 'hf-timeline-row',
  imports: [AttachmentChip, IonIcon, OutcomeLine, ReplyRow, StatusLine, UserText],
  templateUrl: './timeline-row.html',
  styleUrl: './timeline-row.css',
})
export class TimelineRow {
  readonly item = input.required<TimelineItem>();
  readonly conversationId = input.required<string>();
  readonly last = input(false);

  protected readonly actions = inject(MessageActions);
  protected readonly isWithdrawn = isWithdrawn;
  protected readonly lateWords = lateWords;
  protected readonly icons = { desktopOutline, ellipsisHorizontal, returnDownForwardOutline };
}
