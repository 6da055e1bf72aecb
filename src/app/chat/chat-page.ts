import {
  afterNextRender,
  Component,
  computed,
  DestroyRef,
  effect,
  inject,
  Injector,
  input,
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
import { ConversationActions } from '../conversations/conversation-actions';
import { PlaceLine } from '../conversations/place-line';
import { SearchTarget, type TappedHit } from '../conversations/search/search-target';
import { Navigation } from '../common/navigation';
import { FileViewer, Overview } from '../deferred';
import { OpenedRows } from './parts/layout/opened-rows';
import { shownTitle } from '../conversations/shown-title';
import { onShortcut } from '../desk/shortcuts';
import { PathOpener } from '../markdown/paths';
import { plainTerminalText } from '../markdown/terminal-text';
import { headline } from '../notifications/headline';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';
import type { ConversationStart } from '../storage/records';
import { AppVisibility } from '../lifecycle/app-visibility';
import { ChatStreamCoordinator } from '../tasks/engine/chat-stream-coordinator';
import { ChatStreamLauncher } from '../tasks/engine/chat-stream-launcher';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { ConversationList } from '../tasks/view/conversation-list';
import { ConversationTimeline } from '../tasks/view/conversation-timeline';
import type { TimelineItem } from '../tasks/view/timeline-item';
import { TaskControls } from '../tasks/engine/task-controls';
import { PanelRoute } from '../workspace/panel-route';
import { SidePanel } from '../workspace/side-panel';
import { UndoHistory } from '../workspace/undo/undo-history';
import { Announcer } from './status/announcer';
import { Banners } from './status/banners';
import { ChatSetup } from './composer/chat-setup';
import { Composer } from './composer/composer';
import { ComposerDraft } from './composer/composer-draft';
import { ChatExit } from './chat-exit';
import { ShownFiles } from './files/shown-files';
import { FollowLatest } from './follow-latest';
import { FollowUps } from './status/follow-ups';
import { GoneNotice } from './status/gone-notice';
import { SessionPanel } from './status/session-panel';
import { UnfetchedNotice } from './status/unfetched-notice';
import { TimelineRow } from './timeline-row';

/** The most characters of a finished reply that a screen reader reads out by itself. */
const ANNOUNCED_CHARS = 4000;

/** After a Stop, the same button would stop the next follow-up. A press this soon is ignored. */
const STOP_REPEAT_MS = 1000;

/** The page of one conversation. Leaving it does not stop any task. */
@Component({
  selector: 'hf-chat-page',
  imports: [
    Announcer,
    Banners,
    ChatSetup,
    Composer,
    FileViewer,
    FollowLatest,
    FollowUps,
    GoneNotice,
    IonHeader,
    IonIcon,
    IonMenuToggle,
    IonTitle,
    IonToolbar,
    Overview,
    PlaceLine,
    RouterLink,
    SessionPanel,
    SidePanel,
    TimelineRow,
    UnfetchedNotice,
  ],
  providers: [
    ChatExit,
    ComposerDraft,
    ConversationTimeline,
    PanelRoute,
    UndoHistory,
    { provide: PathOpener, useExisting: PanelRoute },
  ],
  host: { class: 'ion-page', '[class.has-panel]': 'panel.isOpen()' },
  templateUrl: './chat-page.html',
  styleUrl: './chat-page.css',
})
export class ChatPage {
  readonly id = input.required<string>();
  /** The ordinal of a message to show, from a search. */
  readonly at = input<string>();
  /** Present if a new chat should first show what needs the user. */
  readonly overview = input<string>();
  /** The server that a new chat should start on. */
  readonly server = input<string>();

  readonly #servers = inject(Servers);
  readonly #repository = inject(ConversationRepository);
  readonly #list = inject(ConversationList);
  readonly #controls = inject(TaskControls);
  readonly #injector = inject(Injector);
  readonly #navigation = inject(Navigation);
  readonly #target = inject(SearchTarget);
  /** The follow-ups that were queued at the last press of Stop, and when that was. */
  #lastStop = { at: -Infinity, queued: [] as string[] };
  private readonly follow = viewChild.required(FollowLatest);
  private readonly composer = viewChild(Composer);

  protected readonly icons = { arrowDownOutline, arrowUpOutline, ellipsisVertical, menuOutline };
  protected readonly titleOf = shownTitle;
  protected readonly chat = inject(ConversationTimeline);
  protected readonly draft = inject(ComposerDraft);
  protected readonly actions = inject(ConversationActions);
  protected readonly conversations = inject(ConversationControls);
  protected readonly files = inject(ShownFiles);
  protected readonly panel = inject(PanelRoute);
  protected readonly paging = new Attempt();
  protected readonly announcement = signal('');
  protected readonly view = computed(() => this.#list.byId().get(this.chat.id() ?? ''));

  protected readonly showsOverview = computed(
    () =>
      this.overview() !== undefined &&
      !this.#repository.all().has(this.id()) &&
      this.#list.active().length > 0,
  );
  protected readonly othersWaiting = computed(() =>
    this.showsOverview()
      ? 0
      : this.#list.waiting().filter(({ conversation }) => conversation.id !== this.id()).length,
  );
  protected readonly parent = computed(() => {
    const conversation = this.chat.conversation();
    return conversation && this.#repository.parentOf(conversation);
  });

  protected readonly stoppable = computed(() => {
    const { current } = this.chat.timeline();
    return current?.progress === 'finishing' ? undefined : current;
  });

  protected readonly start = computed(() => this.chat.conversation() ?? this.draft.start());

  constructor() {
    const visibility = inject(AppVisibility);
    inject(ChatExit).watch(this.id);
    inject(DestroyRef).onDestroy(() => visibility.conversationId.set(undefined));
    effect((onCleanup) => {
      const [id, at, hit] = [this.id(), this.at(), this.#target.hit()];
      const left = new AbortController();
      onCleanup(() => left.abort());
      const isHit = hit?.conversationId === id && `${hit.ordinal}` === at;
      visibility.conversationId.set(id);
      untracked(() => this.files.close());
      untracked(() => void this.#open(id, at, left.signal, isHit ? hit : undefined));
    });
    effect(() => {
      const id = this.id();
      this.server();
      untracked(() => void this.draft.open(id, this.#suggestedStart()));
    });
    effect(() => {
      const conversation = this.chat.conversation();
      if (conversation?.unread && visibility.sees(conversation.id) && !this.chat.unfetched())
        untracked(() => void this.conversations.markRead(conversation));
    });
    inject(ChatStreamLauncher)
      .launched$.pipe(takeUntilDestroyed())
      .subscribe((conversationId) => conversationId === this.id() && this.follow().jump());
    inject(ChatStreamCoordinator)
      .milestones$.pipe(takeUntilDestroyed())
      .subscribe((milestone) => {
        if (milestone.conversationId !== this.id()) return;
        const text = plainTerminalText(milestone.text.slice(0, ANNOUNCED_CHARS));
        this.announcement.set(`${headline(milestone.kind)}. ${text}`);
      });
    onShortcut('stop', () => this.stop());
  }

  protected stop(): void {
    const task = this.stoppable();
    if (!task) return;
    const { at, queued } = this.#lastStop;
    if (performance.now() - at < STOP_REPEAT_MS && queued.includes(task.stream)) return;
    const { followUps } = this.chat.timeline();
    this.#lastStop = { at: performance.now(), queued: followUps.map((each) => each.task.stream) };
    void this.#controls.stop(task);
  }

  protected async write(): Promise<void> {
    await this.panel.close();
    afterNextRender(() => this.composer()?.focus(), { injector: this.#injector });
  }

  /** The user has turned to the composer, and should see where the message will go. */
  protected leaveOverview(): void {
    if (this.overview() !== undefined) void this.#navigation.open(this.id(), { replaceUrl: true });
  }

  /** Gives a stored message the element id that a search result scrolls to. */
  protected anchorOf(item: TimelineItem): string | null {
    const ordinal = ordinalOf(item);
    return ordinal === undefined ? null : `at-${ordinal}`;
  }

  protected loadEarlier(): void {
    if (!this.chat.hasEarlier()) return;
    this.follow().keepPlace();
    void this.paging.run(() => this.chat.loadEarlier());
  }

  /** Suggests the server and the agent that were used last. */
  #suggestedStart(): ConversationStart {
    const signedIn = this.#servers.signedIn();
    const recent = this.#list
      .roots()
      .map(({ conversation }) => conversation)
      .sort((a, b) => b.updatedAt - a.updatedAt);
    const server =
      signedIn.find(({ id }) => id === (this.server() ?? recent[0]?.serverId)) ?? signedIn.at(-1);
    const agent = recent.find(({ serverId }) => serverId === server?.id)?.agent;
    return { serverId: server?.id ?? '', agent: server?.agents.find(({ id }) => id === agent)?.id };
  }

  async #open(
    id: string,
    at: string | undefined,
    left: AbortSignal,
    hit?: TappedHit,
  ): Promise<void> {
    this.announcement.set('');
    await this.chat.open(id, Number(at) || undefined);
    this.follow().following.set(!at);
    const landing = hit && (await import('../deferred').catch(() => undefined));
    const show = (): void => {
      if (!at) return this.follow().jump();
      this.#scrollTo(Number(at));
      if (landing && !left.aborted)
        landing.landOnHit(hit, this.chat.timeline().items, this.#injector.get(OpenedRows), left);
    };
    if (!left.aborted) afterNextRender(show, { injector: this.#injector });
  }

  /** A steered message has no row of its own, so the nearest row above it is shown. */
  #scrollTo(ordinal: number): void {
    const ordinals = this.chat.timeline().items.flatMap((item) => ordinalOf(item) ?? []);
    const nearest = ordinals.findLast((each) => each <= ordinal);
    document.getElementById(`at-${nearest}`)?.scrollIntoView();
  }
}

function ordinalOf(item: TimelineItem): number | undefined {
  return item.kind === 'user' || item.kind === 'reply' ? item.message?.ordinal : undefined;
}
