import type { AgentOptions, Command, SettingValues } from '../../../src/protocol/agent-options.ts';
import type { AgentConversation, AgentReport } from '../agent-conversation.ts';
import type { SessionSettings } from './session-settings.ts';

/** Tells a conversation about its session's settings, commands, usage and title, as they change. */
export class SessionReports {
  readonly #settings: SessionSettings;
  readonly #latest = new Map<AgentReport['type'], AgentReport>();
  /** The last report of each type that was passed on, as JSON. */
  readonly #told = new Map<AgentReport['type'], string>();
  readonly #commands = Promise.withResolvers<Command[]>();
  #conversation?: AgentConversation;

  constructor(settings: SessionSettings) {
    this.#settings = settings;
  }

  /** Resolves once the agent has named its commands, which some never do. */
  get hasCommands(): Promise<unknown> {
    return this.#commands.promise;
  }

  get options(): AgentOptions {
    const report = this.#latest.get('commands');
    return {
      settings: this.#settings.list,
      commands: report?.type === 'commands' ? report.commands : [],
    };
  }

  /** Passes on all that has been reported so far, and each change from now on. */
  sendTo(conversation: AgentConversation): void {
    this.#conversation = conversation;
    this.addSettings();
    for (const report of this.#latest.values()) this.add(report);
  }

  add(report: AgentReport): void {
    if (report.type === 'commands') this.#commands.resolve(report.commands);
    this.#latest.set(report.type, report);
    if (!this.#isNews(report)) return;
    if (report.type !== 'title' || !this.#repeatsMessage(report.title))
      this.#conversation?.report(report);
  }

  /** Reports the settings. Those that differ from `before` are the agent's own changes. */
  addSettings(before?: SettingValues): void {
    const report = { type: 'settings', settings: this.#settings.list } as const;
    if (!this.#isNews(report)) return;
    const changes = Object.entries(this.#settings.values).filter(
      ([id, value]) => before?.[id] !== undefined && before[id] !== value,
    );
    this.#conversation?.report(
      changes.length ? { ...report, changed: Object.fromEntries(changes) } : report,
    );
  }

  #isNews(report: AgentReport): boolean {
    if (!this.#conversation) return false;
    const json = JSON.stringify(report);
    const nothing = JSON.stringify({ type: report.type, [report.type]: [] });
    const isNews = json !== (this.#told.get(report.type) ?? nothing);
    this.#told.set(report.type, json);
    return isNews;
  }

  /** Until it has thought of a title, an agent gives its first or its latest message as one. */
  #repeatsMessage(title: string): boolean {
    const squeezed = (text: string): string => text.slice(0, 1000).replace(/\s+/g, '');
    const cut = /(…|\.\.\.)$/.exec(title);
    const start = squeezed(title.slice(0, cut?.index));
    const repeats = (text: string): boolean => (cut ? text.startsWith(start) : text === start);
    return this.#conversation?.knownTurns().some(({ text }) => repeats(squeezed(text))) ?? false;
  }
}
