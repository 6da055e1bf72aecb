import {
  afterNextRender,
  Component,
  computed,
  DestroyRef,
  effect,
  inject,
  Injector,
  input,
  linkedSignal,
  signal,
  untracked,
  viewChild,
} from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { RouterLink } from '@angular/router';
import { IonHeader } from '@ionic/angular/ion-header';
import { IonIcon } from '@ionic/angular/ion-icon';
import { IonMenuToggle } from '@ionic/angular/ion-menu-toggle';
import { IonTitle } from '@ionic/angular/ion-title';
import { IonToolbar } from '@ionic/angular/ion-toolbar';
import { arrowDownOutline, arrowUpOutline, ellipsisVertical, menuOutline } from 'ionicons/icons';
import { Attempt } from '../common/attempt';
import { Navigation } from '../common/navigation';
import { ConversationActions } from '../conversations/conversation-actions';
import { headline, Notifications } from '../notifications/notifications';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';
import type { ConversationStart } from '../storage/records';
import { Attention } from '../tasks/attention';
import { ChatStreamCoordinator } from '../tasks/chat-stream-coordinator';
import { ConversationList } from '../tasks/conversation-list';
import { ConversationTimeline } from '../tasks/conversation-timeline';
import { TaskControls } from '../tasks/task-controls';
import { Announcer } from './announcer';
import { Banners } from './banners';
import { ChatSetup } from './chat-setup';
import { Composer } from './composer';
import { FollowLatest } from './follow-latest';
import { FollowUps } from './follow-ups';
import { SessionPanel } from './session-panel';
import { TimelineRow } from './timeline-row';

/** How much of a finished reply a screen reader is given unasked. */
const ANNOUNCED_CHARS = 4000;

/** One conversation. It only watches: leaving it stops nothing. */
@Component({
  selector: 'hf-chat-page',
  imports: [
    Announcer,
    Banners,
    ChatSetup,
    Composer,
    FollowLatest,
    FollowUps,
    IonHeader,
    IonIcon,
    IonMenuToggle,
    IonTitle,
    IonToolbar,
    RouterLink,
    SessionPanel,
    TimelineRow,
  ],
  providers: [ConversationTimeline],
  host: { class: 'ion-page' },
  templateUrl: './chat-page.html',
  styleUrl: './chat-page.css',
})
export class ChatPage {
  readonly id = input.required<string>();
  /** The ordinal of a message to show, from a search. */
  readonly at = input<string>();
  /** The server that a new chat should start on. */
  readonly server = input<string>();

  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #list = inject(ConversationList);
  readonly #injector = inject(Injector);
  private readonly follow = viewChild.required(FollowLatest);

  protected readonly icons = { arrowDownOutline, arrowUpOutline, ellipsisVertical, menuOutline };
  protected readonly chat = inject(ConversationTimeline);
  protected readonly controls = inject(TaskControls);
  protected readonly actions = inject(ConversationActions);
  protected readonly paging = new Attempt();
  protected readonly announcement = signal('');
  protected readonly view = computed(() => this.#list.byId().get(this.chat.id() ?? ''));

  protected readonly parent = computed(() => {
    const { serverId = '', parentSessionId = NaN } = this.chat.conversation() ?? {};
    return this.#conversations.bySession(serverId, parentSessionId);
  });

  /** What a new chat will start with. It begins as the server and agent that were used last. */
  protected readonly setup = linkedSignal((): ConversationStart => {
    this.id();
    const wanted = this.server();
    return untracked(() => {
      const signedIn = this.#servers.signedIn();
      const recent = this.#list
        .roots()
        .map(({ conversation }) => conversation)
        .sort((a, b) => b.updatedAt - a.updatedAt);
      const server =
        signedIn.find(({ id }) => id === (wanted ?? recent[0]?.serverId)) ?? signedIn.at(-1);
      const agent = recent.find(({ serverId }) => serverId === server?.id)?.agent;
      return {
        serverId: server?.id ?? '',
        agent: server?.agents.find(({ id }) => id === agent)?.id,
      };
    });
  });

  protected readonly start = computed(() => this.chat.conversation() ?? this.setup());

  constructor() {
    const attention = inject(Attention);
    const navigation = inject(Navigation);
    inject(DestroyRef).onDestroy(() => attention.conversationId.set(undefined));
    effect(() => {
      const [id, at] = [this.id(), this.at()];
      attention.conversationId.set(id);
      untracked(() => void this.#open(id, at));
    });
    effect(() => {
      const conversation = this.chat.conversation();
      const hidden = conversation ? !this.view() : this.#servers.signedIn().length === 0;
      if (hidden && this.chat.id() === this.id())
        untracked(() => void navigation.newChat({ replaceUrl: true }));
      else if (conversation?.unread && attention.sees(conversation.id))
        void this.#conversations.update(conversation.id, { unread: false });
    });
    const notifications = inject(Notifications);
    inject(ChatStreamCoordinator)
      .milestones$.pipe(takeUntilDestroyed())
      .subscribe((milestone) => {
        if (notifications.conversationOf(milestone)?.id !== this.id()) return;
        this.announcement.set(
          `${headline(milestone)}. ${milestone.text.slice(0, ANNOUNCED_CHARS)}`,
        );
      });
  }

  protected loadEarlier(): void {
    if (!this.chat.hasEarlier()) return;
    this.follow().keepPlace();
    void this.paging.run(() => this.chat.loadEarlier());
  }

  async #open(id: string, at?: string): Promise<void> {
    this.announcement.set('');
    await this.chat.open(id, Number(at) || undefined);
    this.follow().following.set(!at);
    const show = (): void =>
      at ? document.getElementById(`at-${at}`)?.scrollIntoView() : this.follow().jump();
    afterNextRender(show, { injector: this.#injector });
  }
}
