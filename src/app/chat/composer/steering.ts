import { computed, effect, inject, Injectable, untracked } from '@angular/core';
import { Discovery } from '../../servers/discovery';
import { agentOf, Servers } from '../../servers/servers';
import type { Progress } from '../../tasks/engine/task-view';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';

/** How far a task has got while its turn can take another message. */
const IN_TURN: readonly Progress[] = ['typing', 'streaming', 'asking'];

/** Knows whether the open chat's running task can take a message in the middle of its turn. */
@Injectable()
export class Steering {
  readonly #chat = inject(ConversationTimeline);
  readonly #servers = inject(Servers);
  readonly #discovery = inject(Discovery);

  readonly #server = computed(() => this.#servers.get(this.#chat.conversation()?.serverId));
  readonly #agent = computed(() => agentOf(this.#server(), this.#chat.conversation()?.agent));

  readonly #turn = computed(() => {
    const task = this.#chat.timeline().current;
    return task && !task.stopping && IN_TURN.includes(task.progress) ? task : undefined;
  });

  readonly #hasSpoken = computed(() => Boolean(this.#turn()?.report || this.#turn()?.parts.length));

  readonly possible = computed(() => Boolean(this.#agent()?.steer && this.#turn()));

  constructor() {
    // A gateway may learn that an agent steers only by starting it, so the app asks once more then.
    const asked = new Set<string>();
    effect(() => {
      const [server, agent] = [this.#server(), this.#agent()];
      if (!server?.features.includes('options') || !agent || agent.steer) return;
      const key = `${server.id}/${agent.id}`;
      if (!this.#hasSpoken() || asked.has(key)) return;
      asked.add(key);
      untracked(() => void this.#discovery.test(server.id).catch(() => asked.delete(key)));
    });
  }
}
