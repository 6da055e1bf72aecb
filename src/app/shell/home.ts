import { Component, inject } from '@angular/core';
import { Navigation } from '../common/navigation';

/** Has no screen of its own: it leads to a new chat, or to the first-run screen. */
@Component({ selector: 'hf-home', template: '' })
export class Home {
  constructor() {
    void inject(Navigation).newChat({ replaceUrl: true });
  }
}
