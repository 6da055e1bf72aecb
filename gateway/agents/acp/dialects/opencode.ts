import * as z from 'zod/mini';
import { exitOf, isToolUpdate, planOf, type Dialect } from './dialect.ts';
import { Delegation, resultOf, subagentBegun, subagentEnded } from './tool-subagents.ts';

const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });
const Exit = z.object({ metadata: z.object({ exit: z.number() }) });
const TASK_RESULT = /<task_result>\s*(.*?)\s*<\/task_result>/s;

/** OpenCode. Its todo lists and sub-agents are plain tool calls, and its exit codes are metadata. */
export function opencode(): Dialect {
  const todoCalls = new Set<string>();
  const subagentCalls = new Set<string>();
  return {
    placeholderTitle: /^New session - \d{4}-/,
    translate(notification, replaying) {
      const { sessionId, update } = notification;
      if (!isToolUpdate(update)) return [notification];
      const { toolCallId: id, title, status, rawInput } = update;

      const todos = Todos.safeParse(rawInput).data?.todos;
      // A call has its tool's name as its title at first, except in a replay.
      if (title === 'todowrite' || (todos && /^\d+ todos$/.test(title ?? ''))) todoCalls.add(id);
      if (todoCalls.has(id) && status !== 'failed')
        return todos ? [{ sessionId, update: planOf(todos) }] : [];

      const delegation =
        update.kind === 'think' && !replaying && Delegation.safeParse(rawInput).data;
      if (delegation && !subagentCalls.has(id)) {
        subagentCalls.add(id);
        return [notification, ...subagentBegun(sessionId, id, delegation)];
      }
      if ((status === 'completed' || status === 'failed') && subagentCalls.delete(id)) {
        const result = resultOf(update);
        const lastWords = TASK_RESULT.exec(result)?.[1] ?? result;
        return [...subagentEnded(sessionId, id, status === 'failed', lastWords), notification];
      }

      const exit = Exit.safeParse(update.rawOutput).data?.metadata.exit;
      return exit === undefined
        ? [notification]
        : [{ sessionId, update: { ...update, ...exitOf(exit) } }];
    },
  };
}
