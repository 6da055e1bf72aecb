import { Component, computed, inject, input } from '@angular/core';
import { agentOf, Servers } from '../servers/servers';
import type { ConversationStart } from '../storage/records';

/** Says where a conversation runs: its agent, its folder and its server. */
@Component({
  selector: 'hf-place-line',
  template: `
    @for (name of names(); track $index) {
      <span
        ><bdi class="truncate">{{ name }}</bdi></span
      >
    }
  `,
  // The server gives way last, because two addresses often differ only at their ends.
  styles: `
    :host {
      display: flex;
      flex-wrap: wrap;
      color: var(--hf-text-muted);
      font-size: 0.8125rem;
      font-weight: 400;
      line-height: 1.35;
    }
    span {
      display: flex;
      min-width: 0;
    }
    span:not(:last-child) {
      flex: 1 1 3.5em;
      max-width: max-content;
    }
    span:not(:last-child)::after {
      content: '·';
      padding-inline: 0.35em;
    }
  `,
  host: { '[title]': 'title()' },
})
export class PlaceLine {
  readonly place = input.required<ConversationStart>();

  readonly #servers = inject(Servers);
  readonly #server = computed(() => this.#servers.get(this.place().serverId));
  readonly #agent = computed(() => agentOf(this.#server(), this.place().agent));
  readonly #folder = computed(() => this.place().folder ?? this.#agent()?.folder);

  protected readonly names = computed(() => {
    const { id, name = '', user } = this.#server() ?? {};
    const hasTwin = this.#servers.signedIn().some((each) => each.name === name && each.id !== id);
    return [
      this.#agent()?.name ?? this.place().agent,
      this.#folder()?.split('/').findLast(Boolean),
      hasTwin && user ? `${user}@${name}` : name,
    ].filter(Boolean);
  });
  protected readonly title = computed(() =>
    [this.#agent()?.name, this.#folder(), this.#server()?.baseUrl].filter(Boolean).join('\n'),
  );
}
