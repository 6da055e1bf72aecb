import type { Command, Setting, SettingValues, Usage } from '../../src/protocol/agent-options.ts';
import type { FileInfo } from '../../src/protocol/task-events.ts';
import type { AgentEvent, OpenTurn } from './agent.ts';

/**
 * What an agent says about a conversation, in or out of a turn. The gateway remembers the last of
 * each type, and writes all but `title` to the stream of the task that is running or being prepared.
 */
export type AgentReport =
  | {
      readonly type: 'settings';
      readonly settings: Setting[];
      /**
       * The values that the agent has just changed itself, as when an approved plan ends plan mode.
       * Only these are merged into the conversation's settings. They are not part of the event.
       */
      readonly changed?: SettingValues;
    }
  | { readonly type: 'commands'; readonly commands: Command[] }
  | ({ readonly type: 'usage' } & Usage)
  /** It names the conversation, unless the user has. */
  | { readonly type: 'title'; readonly title: string };

/** A task that the agent may have heard of: any that was started, whatever its origin or ending. */
export interface KnownTurn {
  readonly taskId: string;
  /** Empty for a turn that the agent began. */
  readonly text: string;
  /** The text of its reply, if it has one. It tells apart messages that the agent has reworded. */
  readonly reply?: string;
  /** All that `keepMessageId` was given, or the `messageIds` of a desk turn. */
  readonly messageIds: readonly string[];
}

/** A turn that was taken at the agent's own terminal. It becomes a completed task. */
export interface DeskTurn {
  /** The known turn that it comes after, or undefined if it comes before them all. */
  readonly afterTaskId: string | undefined;
  readonly text: string;
  /** The reply is the text of the deltas. These have not been shortened to the gateway's limits. */
  readonly events: readonly AgentEvent[];
  readonly messageIds: readonly string[];
}

/**
 * A conversation as an agent sees it. The agent keeps it for as long as its session is open, so every
 * method reads the store afresh, and does nothing once the conversation or the gateway is gone.
 */
export interface AgentConversation {
  /** The same for every handle on this conversation, and never used for another. */
  readonly id: number;
  readonly folder: string;
  /** The agent's own id for the conversation, if it has one. */
  agentSession(): string | undefined;
  /** What the user has chosen. The agent applies it again whenever it opens the session. */
  settings(): SettingValues;
  report(report: AgentReport): void;
  /** Stores an image for a tool's `images`. Undefined if it is too large, or the disk refuses it. */
  keepImage(bytes: Buffer, type: string): FileInfo | undefined;
  /** Starts a task with `origin: "agent"`. Undefined if another task holds the conversation. */
  beginTurn(): OpenTurn | undefined;
  /** The started tasks, oldest first. The one that is being prepared is not yet among them. */
  knownTurns(): KnownTurn[];
  /**
   * Stores turns with `origin: "desk"`, in the given order, a few in each commit. They come before
   * every task that has not started, including the one that is being prepared.
   */
  addDeskTurns(turns: readonly DeskTurn[]): Promise<void>;
}
