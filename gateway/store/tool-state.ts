import type { DiffSummary, FileDiff, Tool } from '../../src/protocol/task-events.ts';
import { titleOf } from '../../src/protocol/title.ts';
import { hunksOf } from '../changes/hunks.ts';

/** A tool's body is left out of the compact view when it has more characters than this. */
const INLINE_CHARS = 500;
const TAIL_CHARS = 300;
/** Past this, a file counts as replaced from its first change to its last. */
const COUNT_MS = 20;

/** All that is known of a tool call. */
export type ToolState = Omit<Tool, 'type'>;

/** A tool after an update. A field that is present replaces its earlier value. */
export function mergeTool(known: ToolState | undefined, update: ToolState): ToolState {
  const changes = Object.entries(update).filter(
    ([name, value]) => name !== 'type' && value !== undefined,
  );
  const tool = { ...known, ...Object.fromEntries(changes), tool_id: update.tool_id };
  // Lines are counted once for each diff, and not at every later update.
  if (update.diff) tool.diff_summary = summaryOf(update.diff);
  return tool;
}

/** A tool as the compact view shows it. */
export function compactTool(tool: ToolState): ToolState {
  const { input = '', output = '', diff = [], title = '', status = 'running' } = tool;
  const paths = tool.locations?.map(({ path }) => path) ?? [];
  const texts = [input, output, ...paths].reduce((sum, text) => sum + text.length, 0);
  const size = diff.reduce((sum, file) => sum + sizeOf(file), texts);
  const longTitle = title.length > INLINE_CHARS;
  if (size <= INLINE_CHARS && !longTitle) return wholeTool(tool);
  return {
    ...tool,
    title: longTitle ? titleOf(title, INLINE_CHARS) : tool.title,
    input: undefined,
    output: undefined,
    diff: undefined,
    locations: undefined,
    more: true,
    output_tail: output && status !== 'done' ? tailOf(output) : undefined,
  };
}

/** A tool without the fields that stand in for its body. */
export function wholeTool(tool: ToolState): ToolState {
  return { ...tool, more: undefined, diff_summary: undefined, output_tail: undefined };
}

function sizeOf({ path, old_text = '', new_text, hunks }: FileDiff): number {
  return (
    path.length + old_text.length + new_text.length + (hunks ? JSON.stringify(hunks).length : 0)
  );
}

function summaryOf(diffs: readonly FileDiff[]): DiffSummary[] {
  const deadline = Date.now() + COUNT_MS;
  return diffs.map((diff) => {
    const lines = (diff.hunks ?? hunksOf(diff, deadline)).flatMap((hunk) => hunk.lines);
    const count = (sign: string): number => lines.filter((line) => line[0] === sign).length;
    return { path: diff.path, added: count('+'), removed: count('-') };
  });
}

/** The end of an output, from the start of a line where it has one. */
function tailOf(output: string): string {
  if (output.length <= TAIL_CHARS) return output;
  const tail = output.slice(-TAIL_CHARS);
  return tail.slice(tail.trimEnd().indexOf('\n') + 1).toWellFormed();
}
