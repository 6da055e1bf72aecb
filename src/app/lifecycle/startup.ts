import { computed, effect, inject, Injectable, Injector, signal, type Type } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { HostStatus } from '../servers/host-status';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';
import { Database, UnusableDatabase } from '../storage/database';
import { DraftRepository } from '../storage/draft-repository';
import { KeptReadRepository } from '../storage/kept-read-repository';
import { MessageRepository } from '../storage/message-repository';
import { TabLock } from '../storage/tab-lock';
import { STREAM_HOST } from '../stream-host/stream-host';
import { AppVisibility } from './app-visibility';
import { ServerRefresh } from './server-refresh';
import { ChatStreamExecutor } from '../tasks/engine/chat-stream-executor';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { Adapters, type ProtocolAdapter } from '../tasks/engine/protocol-adapter';
import * as protocols from '../tasks/protocols';
import { ResumeSync } from '../tasks/engine/resume-sync';

export type StartupState = 'opening' | 'elsewhere' | 'ready' | 'newer' | 'damaged' | 'failed';

/** Brings the app up, in order, with no need of a network. */
@Injectable({ providedIn: 'root' })
export class Startup {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #visibility = inject(AppVisibility);
  readonly #refresh = inject(ServerRefresh);
  readonly #conversations = inject(ConversationRepository);
  readonly #drafts = inject(DraftRepository);
  readonly #messages = inject(MessageRepository);
  readonly #keptReads = inject(KeptReadRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #resumeSync = inject(ResumeSync);
  readonly #controls = inject(ConversationControls);
  readonly #adapters = inject(Adapters);
  readonly #injector = inject(Injector);
  readonly #state = signal<StartupState>('opening');
  #lock?: TabLock;

  readonly state = computed<StartupState>(() => (this.#db.damaged() ? 'damaged' : this.#state()));

  constructor() {
    const types: Type<ProtocolAdapter>[] = Object.values(protocols);
    this.#adapters.all.push(...types.map((type) => inject(type)));
  }

  async start(): Promise<void> {
    try {
      if (!Capacitor.isNativePlatform()) {
        this.#lock = new TabLock(() => this.#handOver());
        await this.#lock.acquire(() => this.#state.set('elsewhere'));
        this.#state.set('opening');
      }
      await this.takeBackWork();
      this.#state.set('ready');
    } catch (error) {
      console.error(error);
      return this.#state.set(error instanceof UnusableDatabase ? error.reason : 'failed');
    }
    this.#refresh.start();
    this.#cleanUp().catch((error: unknown) => console.error(error));
  }

  /** Opens the database and the accounts, and resumes what was unfinished. */
  async takeBackWork(): Promise<void> {
    await this.#db.open();
    // On a full disk the draft stays where it is, and the app still opens.
    await this.#drafts.restore().catch(console.error);
    await Promise.all([
      this.#status.start(),
      this.#visibility.start(),
      this.#conversations.load(),
      this.#drafts.load(),
    ]);
    await this.#servers.open();
    await this.#executor.load();
    await this.#resumeSync.start();
    for (const adapter of this.#adapters.all) adapter.start?.();
    const { conversationId } = this.#visibility;
    const remoteId = computed(
      () => this.#conversations.all().get(conversationId() ?? '')?.remoteId,
    );
    const tellHost = (): void =>
      void this.#host.setVisibleConversation({
        conversationId: conversationId(),
        remoteConversationId: remoteId(),
      });
    effect(tellHost, { injector: this.#injector });
  }

  /** Asks the tab that has the database to give it up. */
  takeOver(): void {
    this.#lock?.takeOver();
  }

  async #handOver(): Promise<void> {
    await this.#executor.commit();
    await this.#db.close();
    // The reload drops this tab's connections and its copy of the data, and then it waits its turn.
    location.reload();
  }

  async #cleanUp(): Promise<void> {
    // The app may have died between a delete and the end of its undo.
    for (const conversation of this.#conversations.all().values()) {
      if (conversation.deleted && !conversation.erased) await this.#controls.erase(conversation);
    }
    const keep = [...(await this.#messages.attachmentIds()), ...(await this.#keptReads.trim())];
    await this.#host.pruneAttachments({ keep });
  }
}
