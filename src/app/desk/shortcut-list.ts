import { Component } from '@angular/core';
import { keysOf } from './shortcuts';

@Component({
  selector: 'hf-shortcut-list',
  template: `
    <dl class="card">
      <div>
        <dt i18n>New chat</dt>
        <dd>
          <kbd>{{ keysOf('newChat') }}</kbd>
        </dd>
      </div>
      <div>
        <dt i18n>Search</dt>
        <dd>
          <kbd>{{ keysOf('search') }}</kbd>
        </dd>
      </div>
      <div>
        <dt i18n>Next conversation that needs you</dt>
        <dd>
          <kbd>{{ keysOf('nextWaiting') }}</kbd>
        </dd>
      </div>
      <div>
        <dt i18n>Stop</dt>
        <dd>
          <kbd>{{ keysOf('stop') }}</kbd>
        </dd>
      </div>
    </dl>
  `,
  styles: `
    dl,
    dd {
      margin: 0;
    }
    div {
      display: flex;
      justify-content: space-between;
      gap: 12px;
    }
    kbd {
      color: var(--hf-text-muted);
      font-family: var(--hf-font-mono);
      font-size: 0.875rem;
      white-space: nowrap;
    }
  `,
})
export class ShortcutList {
  protected readonly keysOf = keysOf;
}
