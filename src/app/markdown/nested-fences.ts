import type { MarkdownIt } from 'markdown-it';

const MARKDOWN_FENCE = /^```\s*(?:markdown|md)$/i;

/** Lets a `markdown` code fence hold other fences, which models write with the same three backticks. */
export function parseNestedFences(md: MarkdownIt): void {
  md.block.ruler.before('fence', 'markdown_fence', (state, start, end) => {
    const line = (at: number): string => state.getLines(at, at + 1, 0, false).trim();
    if (!MARKDOWN_FENCE.test(line(start))) return false;
    const outside = (at: number): boolean =>
      at >= end || (!state.isEmpty(at) && (state.sCount[at] ?? 0) < state.blkIndent);
    let last = start + 1;
    for (let depth = 1; !outside(last); last++) {
      depth += depthChange(line(last));
      if (depth === 0) break;
    }
    state.line = outside(last) ? last : last + 1;
    Object.assign(state.push('fence', 'code', 0), {
      info: line(start).slice(3),
      content: state.getLines(start + 1, last, state.sCount[start] ?? 0, true),
      map: [start, state.line],
    });
    return true;
  });
}

/** Whether an unfinished `markdown` fence currently ends inside one of its inner fences. */
export function endsInInnerFence(source: string): boolean {
  const lines = source.split('\n').map((line) => line.trim());
  if (!MARKDOWN_FENCE.test(lines.find(Boolean) ?? '')) return false;
  return lines.reduce((depth, line) => depth + depthChange(line), 0) > 1;
}

/** A fence line with a language opens an inner fence, and a bare one closes a fence. */
function depthChange(line: string): number {
  if (/^`{3,}$/.test(line)) return -1;
  return /^`{3,}[^`]+$/.test(line) ? 1 : 0;
}
