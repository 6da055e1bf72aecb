import { Component, inject, input } from '@angular/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { copyOutline, ellipsisHorizontal } from 'ionicons/icons';
import type { TimelineItem } from '../tasks/task-view';
import { AttachmentChip } from './attachment-chip';
import { MessageActions } from './message-actions';
import { OutcomeLine } from './outcome-line';
import { ReplyParts } from './reply-parts';
import { StatusLine } from './status-line';
import { UserText } from './user-text';

/** One row of a conversation: a message, or a line about one. */
@Component({
  selector: 'hf-timeline-row',
  imports: [AttachmentChip, IonIcon, OutcomeLine, ReplyParts, StatusLine, UserText],
  templateUrl: './timeline-row.html',
  styleUrl: './timeline-row.css',
})
export class TimelineRow {
  readonly item = input.required<TimelineItem>();

  protected readonly actions = inject(MessageActions);
  protected readonly icons = { copyOutline, ellipsisHorizontal };
}
