import type * as acp from '@agentclientprotocol/sdk';
import type { SteerOutcome } from '../../agent.ts';
import type { AcpProcess } from '../acp-process.ts';
import type { Exchange } from '../asks.ts';

/** What a dialect may do to its session. */
export interface DialectHost {
  readonly process: AcpProcess;
  readonly folder: string;
  /** Takes an update in standard ACP, as if the agent had sent it. */
  receive(notification: acp.SessionNotification): void;
  /** Marks the start or the end of the agent's work, which bounds a turn that it begins itself. */
  setWorking(working: boolean): void;
}

/** How one agent goes beyond ACP, or falls short of it. Each process has its own. */
export interface Dialect {
  /** The agent has been run: it answers requests while it works, and replays before it answers. */
  readonly isKnown?: boolean;
  /** No other process can add to a session while it is open. */
  readonly locksSession?: boolean;
  /** A command goes on after its turn is cancelled, until the session is closed. */
  readonly outlivesCancel?: boolean;
  /** The `_meta` with which to open a session. */
  readonly sessionMeta?: Record<string, unknown>;
  /** The title that a session has before it gets a real one. */
  readonly placeholderTitle?: RegExp;
  /** Resolves once the agent has said whether it has a login. */
  readonly lacksLogin?: Promise<boolean>;
  /** Restates an update in standard ACP. */
  translate?(notification: acp.SessionNotification, replaying: boolean): acp.SessionNotification[];
  translatePermission?(request: acp.RequestPermissionRequest): acp.RequestPermissionRequest;
  /** Reads a request for permission that really asks questions. */
  questionsOf?(
    request: acp.RequestPermissionRequest,
  ): Exchange<acp.RequestPermissionResponse> | undefined;
  onNotification?(method: string, params: unknown): void;
  /** Answers a private request, or refuses it with undefined. */
  onRequest?(method: string, params: unknown): object | undefined;
  /** The running turn takes no more messages. */
  onAnswered?(): void;
  /** Never rejects. */
  steer?(message: acp.PromptRequest, signal: AbortSignal): Promise<SteerOutcome>;
  /** Never rejects. */
  hasBackgroundWork?(sessionId: string): Promise<boolean> | boolean;
  /** Stops a sub-agent that ACP cannot cancel, and resolves with whether it could. */
  stopSubagent?(sessionId: string, subagentId: string): Promise<boolean>;
  /** Replays a session without opening it. */
  readSession?(sessionId: string): Promise<acp.LoadSessionResponse>;
  /** Whether a load failed because another process has the session. */
  isInUse?(error: unknown): boolean;
}

export type ToolUpdate = Extract<
  acp.SessionUpdate,
  { sessionUpdate: 'tool_call' | 'tool_call_update' }
>;

export function isToolUpdate(update: acp.SessionUpdate): update is ToolUpdate {
  return update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update';
}

/** The text of a chunk of the given kind. */
export function chunkTextOf(
  update: acp.SessionUpdate,
  kind: 'user_message_chunk' | 'agent_message_chunk',
): string | undefined {
  return update.sessionUpdate === kind && update.content.type === 'text'
    ? update.content.text
    : undefined;
}

/** The end of a command, in the terminal extension. Any status but 0 is a failure. */
export function exitOf(code: number): Pick<acp.ToolCall, 'status' | '_meta'> {
  return {
    status: code === 0 ? 'completed' : 'failed',
    _meta: { terminal_exit: { exit_code: code } },
  };
}

/** A todo list as a plan. An item that was given up is left out. */
export function planOf(todos: readonly { content: string; status: string }[]): acp.SessionUpdate {
  const entries = todos
    .filter(({ status }) => status !== 'cancelled')
    .map(({ content, status }): acp.PlanEntry => ({
      content,
      status: status === 'completed' || status === 'in_progress' ? status : 'pending',
      priority: 'medium',
    }));
  return { sessionUpdate: 'plan', entries };
}
