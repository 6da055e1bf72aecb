import { computed, inject, Injectable } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { concat, defer, map, of, retry, Subject, switchMap, timer, type Observable } from 'rxjs';
import type { AgentOptions, SettingValues } from '../../../protocol/agent-options';
import { AgentOptionsStore } from '../../servers/agent-options-store';
import { agentOf, Servers } from '../../servers/servers';
import type { AgentReport } from '../../storage/records';
import { ConversationControls } from '../../tasks/view/conversation-controls';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';
import { ComposerDraft } from './composer-draft';
import { LastChoices, type AgentRef } from './settings/last-choices';
import { suggestedValues, valuesToSend, withChosen } from './settings/setting-values';

/** A fetch can start the agent, so it waits while the user may be on the way to another folder. */
const SETTLE_MS = 500;

interface Place extends AgentRef {
  readonly folder?: string;
}

/** The settings, commands and usage of the open chat's agent, and what the user has chosen. */
@Injectable()
export class ChatOptions {
  readonly #chat = inject(ConversationTimeline);
  readonly #draft = inject(ComposerDraft);
  readonly #servers = inject(Servers);
  readonly #store = inject(AgentOptionsStore);
  readonly #controls = inject(ConversationControls);
  readonly #lastChoices = inject(LastChoices);
  readonly #retries = new Subject<void>();

  readonly #start = computed(() => this.#chat.conversation() ?? this.#draft.start());

  readonly #agent = computed(() =>
    agentOf(this.#servers.get(this.#start().serverId), this.#start().agent),
  );

  readonly #place = computed(
    (): Place => {
      const { serverId, folder } = this.#start();
      return { serverId, agent: this.#agent()?.id ?? '', folder };
    },
    { equal: (a, b) => isSameAgent(a, b) && a.folder === b.folder },
  );

  readonly #loaded = toSignal(
    toObservable(this.#place).pipe(
      switchMap((place) => this.#load(place).pipe(map((options) => ({ place, options })))),
    ),
  );

  /** What the agent has said in this conversation, or else what it offers to a new one. */
  readonly #report = computed((): AgentReport => {
    const loaded = this.#loaded();
    const general = loaded && isSameAgent(loaded.place, this.#place()) ? loaded.options : undefined;
    const {
      settings = general?.settings,
      commands = general?.commands,
      usage,
    } = this.#chat.report();
    return { settings, commands, usage };
  });

  readonly #offered = computed(() => this.#report().settings);

  readonly #chosen = computed((): SettingValues => {
    const conversation = this.#chat.conversation();
    if (conversation) return conversation.settings ?? {};
    const suggested = suggestedValues(this.#offered() ?? [], this.#lastChoices.of(this.#place()));
    return { ...suggested, ...this.#draft.start().settings };
  });

  /** Each setting, with the value that the next task will run with. */
  readonly settings = computed(() => withChosen(this.#offered() ?? [], this.#chosen()));
  readonly commands = computed(() => this.#report().commands);
  readonly usage = computed(() => this.#report().usage);

  /** The values for a message that is sent now, if there are any. */
  readonly values = computed(() => {
    const values = valuesToSend(this.#offered() ?? [], this.#chosen());
    return Object.keys(values).length ? values : undefined;
  });

  async choose(values: SettingValues): Promise<void> {
    const [conversation, start] = [this.#chat.conversation(), this.#draft.start()];
    this.#lastChoices.remember(this.#place(), values);
    if (conversation) await this.#controls.choose(conversation, values);
    else this.#draft.choose({ ...start, settings: { ...start.settings, ...values } });
  }

  /** Fetches the agent's options again, if the last try failed. */
  retry(): void {
    this.#retries.next();
  }

  /** The options as remembered, and then as the server has them now. */
  #load(place: Place): Observable<AgentOptions | undefined> {
    const fetched = defer(() => this.#store.fetch(place));
    return defer(() => this.#store.remembered(place)).pipe(
      switchMap((known) =>
        concat(of(known), timer(known ? SETTLE_MS : 0).pipe(switchMap(() => fetched))),
      ),
      retry({ delay: () => this.#retries }),
    );
  }
}

function isSameAgent(a: AgentRef, b: AgentRef): boolean {
  return a.serverId === b.serverId && a.agent === b.agent;
}
