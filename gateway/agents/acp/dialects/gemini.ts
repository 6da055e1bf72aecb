import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { textOfFile } from '../approval.ts';
import { contentOf } from '../updates.ts';
import {
  chunkTextOf,
  exitOf,
  isToolUpdate,
  planOf,
  type Dialect,
  type DialectHost,
  type ToolUpdate,
} from './dialect.ts';
import { recordedCall } from './gemini-records.ts';
import { resultOf, subagentBegun, subagentEnded } from './tool-subagents.ts';

const MODE_UPDATE = /^\[MODE_UPDATE\] (\S+)$/;
const PLAN_TITLE = /^Requesting plan approval for: (.+\.md)$/;
const EXIT_CODE = /^Exit Code: (\d+)$(?![^]*^Exit Code: )/m;
const BACKGROUND_PID = /background.{0,20}PID:? (\d+)/i;
/** What Gemini writes into its history in the user's name, and in its own. */
const NOT_THE_USERS = /^\s*(<session_context>|<state_snapshot>|\[Function Response: |System: )/;
const CALL_MARKS = /\[(Function Call: [^\]]*|Thought: true)\]/g;

const Todos = z.object({
  todos: z.array(z.object({ description: z.string(), status: z.string() })),
});

/** Gemini CLI. It sends no arguments and no exit codes, so those are read from its session file. */
export function gemini(host: DialectHost): Dialect {
  const backgroundPids: number[] = [];

  async function addFromRecord(sessionId: string, { toolCallId, kind }: ToolUpdate): Promise<void> {
    const call = await recordedCall(host.folder, sessionId, toolCallId);
    if (!call) return;
    const todos = Todos.safeParse(call.args).data?.todos;
    const pid = BACKGROUND_PID.exec(call.output.slice(0, 200))?.[1];
    if (kind !== 'execute') {
      const items = todos?.map(({ description, status }) => ({ content: description, status }));
      if (items) host.receive({ sessionId, update: planOf(items) });
    } else if (pid) {
      backgroundPids.push(Number(pid));
    } else {
      const { status, _meta } = exitOf(Number(EXIT_CODE.exec(call.output)?.[1] ?? 0));
      const failure = status === 'failed' ? { status } : {};
      host.receive({
        sessionId,
        update: { sessionUpdate: 'tool_call_update', toolCallId, _meta, ...failure },
      });
    }
  }

  function translateTool(sessionId: string, update: ToolUpdate): acp.SessionNotification[] {
    const { toolCallId: id, status, kind, title } = update;
    const notification = { sessionId, update };
    // The id of a call begins with the name of its tool.
    if (id.startsWith('invoke_agent')) {
      const description = title ?? '';
      if (update.sessionUpdate === 'tool_call') {
        return [
          notification,
          ...subagentBegun(sessionId, id, { description, prompt: description }),
        ];
      }
      return [...subagentEnded(sessionId, id, status === 'failed', resultOf(update)), notification];
    }
    if (status !== 'completed') return [notification];
    if (kind === 'execute' || id.startsWith('write_todos')) void addFromRecord(sessionId, update);
    if (kind !== 'execute') return [notification];
    // Each line of output is padded to the width of a terminal.
    const lines = resultOf(update)
      .split('\n')
      .map((line) => line.trimEnd());
    return [{ sessionId, update: { ...update, content: contentOf(lines.join('\n')) } }];
  }

  return {
    translate(notification, replaying) {
      const { sessionId, update } = notification;
      if (replaying) return translateReplay(notification);
      if (isToolUpdate(update)) return translateTool(sessionId, update);
      const currentModeId = MODE_UPDATE.exec(chunkTextOf(update, 'agent_message_chunk') ?? '')?.[1];
      if (!currentModeId) return [notification];
      return [{ sessionId, update: { sessionUpdate: 'current_mode_update', currentModeId } }];
    },
    translatePermission(request) {
      const path = PLAN_TITLE.exec(request.toolCall.title ?? '')?.[1];
      const plan =
        path && request.toolCall.toolCallId.startsWith('exit_plan_mode') && textOfFile(path);
      if (!plan) return request;
      const toolCall = { ...request.toolCall, title: 'Approve this plan?', rawInput: { plan } };
      return { ...request, toolCall: { ...toolCall, kind: 'switch_mode' } };
    },
    hasBackgroundWork: () => backgroundPids.some(isRunning),
  };
}

function translateReplay(notification: acp.SessionNotification): acp.SessionNotification[] {
  const { sessionId, update } = notification;
  const saying = (text: string): acp.SessionNotification => ({
    sessionId,
    update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
  });
  const message = chunkTextOf(update, 'user_message_chunk');
  // Each chunk is a whole message with no id, so an empty reply keeps it apart from the next.
  if (message !== undefined) return NOT_THE_USERS.test(message) ? [] : [notification, saying('')];
  const reply = chunkTextOf(update, 'agent_message_chunk');
  return [reply === undefined ? notification : saying(reply.replace(CALL_MARKS, ''))];
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
