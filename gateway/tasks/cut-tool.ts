import type { ToolEvent } from '../agents/agent.ts';
import { GATEWAY_LIMITS } from '../limits.ts';

const MOST_DIFFS = 20;

/** Cuts a tool's texts to what a phone can show, and marks the event if it did. */
export function cutTool(tool: ToolEvent): ToolEvent {
  let truncated = (tool.diff?.length ?? 0) > MOST_DIFFS;
  const cut = <Text extends string | undefined>(text: Text): Text => {
    if (text === undefined || text.length <= GATEWAY_LIMITS.toolChars) return text;
    truncated = true;
    return text.slice(0, GATEWAY_LIMITS.toolChars).toWellFormed() as Text;
  };
  const kept = {
    ...tool,
    title: cut(tool.title),
    input: cut(tool.input),
    output: cut(tool.output),
    diff: tool.diff?.slice(0, MOST_DIFFS).map(({ path, old_text, new_text }) => ({
      path,
      old_text: cut(old_text),
      new_text: cut(new_text),
    })),
  };
  return truncated ? { ...kept, truncated } : kept;
}
