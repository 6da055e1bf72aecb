import { AgentSessions } from './agent-sessions.ts';
import { Attachments } from './attachments.ts';
import { Conversations } from './conversations.ts';
import type { Database } from './database.ts';
import { Tasks } from './tasks.ts';

/** Everything that the gateway keeps about users' work. */
export class Store {
  readonly db: Database;
  readonly agentSessions: AgentSessions;
  readonly conversations: Conversations;
  readonly tasks: Tasks;
  readonly attachments: Attachments;

  constructor(db: Database, dataFolder: string) {
    this.db = db;
    this.agentSessions = new AgentSessions(db);
    this.conversations = new Conversations(db, this.agentSessions);
    this.tasks = new Tasks(db);
    this.attachments = new Attachments(db, dataFolder);
  }

  /** Drops the events and files that are older than `time`. */
  expire(time: number): void {
    this.tasks.expire(time);
    this.attachments.expire(time);
  }
}
