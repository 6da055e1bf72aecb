import type { SettingValues } from '../../src/protocol/agent-options.ts';
import type { FileInfo } from '../../src/protocol/task-events.ts';
import type {
  AgentConversation,
  AgentReport,
  DeskTurn,
  KnownTurn,
} from '../agents/agent-conversation.ts';
import type { NamedAgent } from '../agents/agent-registry.ts';
import type { OpenTurn } from '../agents/agent.ts';
import type { Conversation } from '../store/conversations.ts';
import { forAgent, type Core } from './core.ts';
import { addDeskTurns } from './desk-turns.ts';
import { openTurn, unsentTask } from './responder.ts';

/** A conversation as one agent sees it. */
export class ConversationHandle implements AgentConversation {
  readonly id: number;
  readonly folder: string;
  readonly #core: Core;
  readonly #conversation: Conversation;
  readonly #named: NamedAgent;
  /** A message may name another agent, to which the session, folder and settings mean nothing. */
  readonly #isOwn: boolean;

  constructor(core: Core, conversation: Conversation, named: NamedAgent) {
    this.#core = core;
    this.#conversation = conversation;
    this.#named = named;
    this.#isOwn = named.id === conversation.agent;
    this.id = conversation.id;
    const chosen = core.store.worktrees.folderOf(conversation.id) ?? conversation.folder;
    this.folder = (this.#isOwn && chosen) || named.folder;
  }

  agentSession(): string | undefined {
    const { conversations, agentSessions } = this.#core.store;
    return this.#ifOwn(() => {
      const id = conversations.byId(this.id)?.agentSession;
      const { user, agent } = this.#conversation;
      return id && agentSessions.belongsTo(user, agent, id) ? id : undefined;
    });
  }

  /** Throws if the disk refuses it, because a session that is not on record would be anyone's. */
  keepAgentSession(id: string): void {
    const { db, conversations, agentSessions } = this.#core.store;
    db.transaction(() => {
      agentSessions.assign(this.#conversation.user, this.#named.id, id);
      if (this.#isOwn) conversations.setAgentSession(this.id, id);
    });
  }

  settings(): SettingValues {
    return this.#ifOwn(() => this.#core.store.conversations.settingsOf(this.id)) ?? {};
  }

  /** Merges settings that the agent has accepted into the conversation's. */
  keepSettings(settings: SettingValues = {}): void {
    if (Object.keys(settings).length > 0 && this.#isOwn)
      this.#core.store.conversations.change(this.id, { settings });
  }

  report(report: AgentReport): void {
    const { store, reports, runs } = this.#core;
    this.#attempt(() => {
      if (report.type === 'title') return store.conversations.suggestTitle(this.id, report.title);
      const event =
        report.type === 'settings' ? { type: report.type, settings: report.settings } : report;
      reports.send(this.id, runs.turnIn(this.id), event);
      if (report.type === 'settings') this.keepSettings(report.changed);
      if (report.type === 'commands') {
        store.agentOptions.keepCommands(this.#named.id, this.folder, report.commands);
      }
    });
  }

  keepImage(bytes: Buffer, type: string): FileInfo | undefined {
    const { attachments } = this.#core.store;
    return this.#attempt(() => attachments.keepImage(this.#conversation.user, bytes, type));
  }

  beginTurn(): OpenTurn | undefined {
    const { store, eventLog, runs } = this.#core;
    if (runs.isHeld(this.id)) return undefined;
    return this.#attempt(() => {
      const task = eventLog.commit((write) => {
        store.conversations.touch(this.id);
        const start = { ...unsentTask(this.#conversation, ''), agent: this.#named.id };
        const created = store.tasks.create({ ...start, origin: 'agent' });
        write(created, { type: 'ack', task_id: created.id }, { type: 'typing' });
        return created;
      });
      return openTurn(this.#core, task, this.#named.agent, this.#conversation, this.folder);
    });
  }

  knownTurns(): KnownTurn[] {
    const { tasks, messageIds } = this.#core.store;
    if (this.#core.closed.aborted) return [];
    // A failure here must reach the agent. With no known turns, it would add every turn again.
    return tasks
      .above(this.id)
      .filter(({ started, agent }) => started && agent === this.#named.id)
      .map((task) => ({
        taskId: task.id,
        text: tasks.textOf(task),
        messageIds: messageIds.of(task),
      }))
      .reverse();
  }

  async addDeskTurns(turns: readonly DeskTurn[]): Promise<void> {
    if (this.#isOwn) await addDeskTurns(this.#core, this.#conversation, turns);
  }

  #attempt<T>(work: () => T): T | undefined {
    return forAgent(this.#core, this.id, work);
  }

  /** A read that fails must not pass for "nothing is stored", so it throws. */
  #ifOwn<T>(read: () => T): T | undefined {
    return this.#isOwn && !this.#core.closed.aborted ? read() : undefined;
  }
}
