import type { FileDiff } from '../../src/protocol/task-events.ts';
import type { ToolEvent } from '../agents/agent.ts';
import { compareDeadline, hunksOf, sideOf } from '../changes/hunks.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Shortener } from './shortener.ts';

/** Cuts a tool's texts to what a phone can show, and marks the event if it did. */
export function shortenTool(tool: ToolEvent): ToolEvent {
  const shortener = new Shortener(GATEWAY_LIMITS.toolChars);
  const kept = {
    ...tool,
    title: shortener.text(tool.title),
    input: shortener.text(tool.input),
    output: shortener.text(tool.output),
    diff: tool.diff && shortenDiffs(tool.diff, shortener),
  };
  const truncated = shortener.truncated || kept.diff?.length !== tool.diff?.length;
  return truncated ? { ...kept, truncated } : kept;
}

/** Keeps as many files as fit, in their order. Of a large file, only the changed lines are kept. */
function shortenDiffs(diffs: readonly FileDiff[], shortener: Shortener): FileDiff[] {
  const { toolChars, toolDiffChars } = GATEWAY_LIMITS;
  const deadline = compareDeadline();
  const kept: FileDiff[] = [];
  let size = 0;
  for (const diff of diffs) {
    if (size > toolDiffChars) break;
    const { path, old_text, new_text } = diff;
    const large = Math.max(old_text?.length ?? 0, new_text.length) > toolChars;
    const hunks = large ? shortener.hunks(hunksOf(diff, deadline)) : undefined;
    const file = hunks
      ? { path, old_text: old_text && sideOf(hunks, '-'), new_text: sideOf(hunks, '+'), hunks }
      : diff;
    kept.push(file);
    size += JSON.stringify(file).length;
  }
  return kept;
}
