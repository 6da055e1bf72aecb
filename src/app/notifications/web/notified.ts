import { Component, inject } from '@angular/core';
import { ActivatedRoute } from '@angular/router';
import { v4 as uuid } from 'uuid';
import { BrowserNotifications } from './browser-notifications';

/** Where a tapped notification opens a new tab. It goes on to the conversation once the database is open. */
@Component({ selector: 'hf-notified', template: '' })
export class Notified {
  constructor() {
    const { conversationId = uuid(), serverId } = inject(ActivatedRoute).snapshot.queryParams;
    void inject(BrowserNotifications).open({ conversationId, serverId }, { replaceUrl: true });
  }
}
