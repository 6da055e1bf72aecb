import * as z from 'zod/mini';
import { decodeJson, lenient } from '../../../protocol/lenient';
import type { SessionMessage, StoredFileChange } from '../../../protocol/session-api';
import type { ReplyEvent } from '../reply/reply';

const Result = z.record(z.string(), z.unknown());
const ChangeResult = z.object({ file_change: z.object({ path: z.string() }) });
const ShellResult = z.object({
  exit_code: z.number(),
  output: z.string(),
  truncated: lenient(z.boolean()),
});

/** A tool's result as its card shows it. Mao's shell wraps what a command printed in JSON. */
export function shownResult(result?: string): { output?: string; truncated?: boolean } {
  const shell = decodeJson(ShellResult, result ?? '');
  if (!shell) return { output: result };
  const { exit_code: code, output, truncated } = shell;
  return { output: code ? `${output.trimEnd()}\nexit_code: ${code}` : output, truncated };
}

/** Whether a tool of Mao's threw. Mao itself calls that a success. */
export function threw(result = ''): boolean {
  return result.startsWith('Tool execution failed:');
}

/** A stored result has no status, so it is judged as Mao judges a live one. */
function hasFailed(result: string): boolean {
  const fields = decodeJson(Result, result) ?? {};
  return threw(result) || 'error' in fields || Number(fields['exit_code'] ?? 0) !== 0;
}

/** One model step of Mao's, whose tools have their results in the `TOOL` messages after it. */
export function eventsOfStep(step: SessionMessage, page: readonly SessionMessage[]): ReplyEvent[] {
  const { thinkingContent = '', content, toolCalls = [], fileChanges = [] } = step;
  const results = toolCalls.map(
    (call) => page.find(({ id, toolCallId }) => id > step.id && toolCallId === call.id)?.content,
  );
  const changedPaths = results.map(
    (result = '') => decodeJson(ChangeResult, result)?.file_change.path,
  );
  const tools = toolCalls.map(({ id, function: call }, at): ReplyEvent => {
    const result = results[at];
    const status = result === undefined ? 'running' : hasFailed(result) ? 'failed' : 'done';
    return {
      type: 'tool',
      tool_id: id,
      title: call.name,
      input: call.arguments,
      status,
      ...shownResult(result),
    };
  });
  // A change names no tool, and holds all that the step did to its file.
  const changes = fileChanges.map((change) =>
    eventOfChange(change, toolCalls[changedPaths.lastIndexOf(change.path)]?.id),
  );
  return [
    { type: 'thinking', text: thinkingContent },
    { type: 'delta', text: content },
    ...tools,
    ...changes,
  ];
}

/** Adds a change to the tool that made it, or else gives it a card of its own. */
function eventOfChange(change: StoredFileChange, toolId?: string): ReplyEvent {
  const { path, beforeContent: old_text, afterContent: new_text, patchContent } = change;
  const card = toolId
    ? { tool_id: toolId }
    : ({ tool_id: `change:${path}`, title: path, kind: 'edit', status: 'done' } as const);
  return new_text === undefined
    ? { type: 'tool', ...card, output: patchContent }
    : { type: 'tool', ...card, diff: [{ path, old_text, new_text }] };
}
