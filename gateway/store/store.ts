import { AgentSessions } from './agent-sessions.ts';
import { Attachments } from './attachments.ts';
import { ConversationList } from './conversation-list.ts';
import { Conversations } from './conversations.ts';
import type { Database } from './database.ts';
import { Events } from './events.ts';
import { MessageIds } from './message-ids.ts';
import { Pushes } from './pushes.ts';
import { RememberedOptions } from './remembered-options.ts';
import { Revisions } from './revisions.ts';
import { TaskChanges } from './task-changes.ts';
import { Tasks } from './tasks.ts';
import { Undos } from './undos.ts';
import { Worktrees } from './worktrees.ts';

/** Everything that the gateway keeps about users' work. */
export class Store {
  readonly db: Database;
  /** Names this gateway, whatever its address is. */
  readonly gatewayId: string;
  readonly revisions: Revisions;
  readonly agentSessions: AgentSessions;
  readonly conversations: Conversations;
  readonly list: ConversationList;
  readonly attachments: Attachments;
  readonly pushes: Pushes;
  readonly tasks: Tasks;
  readonly events: Events;
  readonly messageIds: MessageIds;
  readonly agentOptions: RememberedOptions;
  readonly changes: TaskChanges;
  readonly undos: Undos;
  readonly worktrees: Worktrees;

  constructor(db: Database, dataFolder: string) {
    this.db = db;
    const id = db.get(`SELECT value FROM settings WHERE name = 'gateway_id'`);
    this.gatewayId = (id as { value: string }).value;
    this.revisions = new Revisions(db);
    this.agentSessions = new AgentSessions(db);
    this.conversations = new Conversations(db, this.revisions, this.agentSessions);
    this.list = new ConversationList(db);
    this.attachments = new Attachments(db, dataFolder);
    this.pushes = new Pushes(db);
    this.tasks = new Tasks(db, this.revisions, this.conversations, this.attachments, this.pushes);
    this.events = new Events(db, this.attachments);
    this.messageIds = new MessageIds(db);
    this.agentOptions = new RememberedOptions(db);
    this.changes = new TaskChanges(db);
    this.undos = new Undos(db, this.revisions);
    this.worktrees = new Worktrees(db, this.revisions);
  }
}
