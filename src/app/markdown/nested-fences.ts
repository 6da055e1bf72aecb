import type { MarkdownIt } from 'markdown-it';

const MARKDOWN_FENCE = /^```\s*(?:markdown|md)$/i;

/** Lets a fence of markdown hold other fences. Models give it three backticks, like those inside it. */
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

/** Whether the start of a fence of markdown ends within an inner fence. */
export function endsInInnerFence(source: string): boolean {
  const lines = source.split('\n').map((line) => line.trim());
  if (!MARKDOWN_FENCE.test(lines.find(Boolean) ?? '')) return false;
  return lines.reduce((depth, line) => depth + depthChange(line), 0) > 1;
}

/** An inner fence can be told from the outer one's end only by its language. */
function depthChange(line: string): number {
  if (/^`{3,}$/.test(line)) return -1;
  return /^`{3,}[^`]+$/.test(line) ? 1 : 0;
}
