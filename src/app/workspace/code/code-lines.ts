import type { Hunk } from '../../../protocol/task-events';
import { revealedLine } from '../../chat/parts/revealed';

const BLOCK_LINES = 60;

/** One line of a file or of a change. An added line has no old number, and a removed one no new. */
export interface CodeLine {
  readonly kind: 'same' | 'added' | 'removed';
  readonly old?: number;
  readonly new?: number;
  /** Without its sign, and with hidden characters written out. */
  readonly text: string;
  /** It is the file's last line, and has no line feed. */
  readonly unterminated: boolean;
}

/** Neighbouring lines that are all the same on both sides, or all changed. */
export type Run = readonly CodeLine[];

/** Some runs, which are coloured and rendered only once they come near the screen. */
export type Block = readonly Run[];

export function blocksOf(hunk: Hunk): Block[] {
  const blocks: Run[][] = [];
  let lines = Infinity;
  for (const run of runsOf(linesOf(hunk)).flatMap(inPieces)) {
    if (lines >= BLOCK_LINES) {
      blocks.push([]);
      lines = 0;
    }
    blocks.at(-1)?.push(run);
    lines += run.length;
  }
  return blocks;
}

function linesOf({ lines, old_start: before, new_start: after }: Hunk): CodeLine[] {
  const isNote = (line?: string): boolean => !!line?.startsWith('\\');
  const isLast = (at: number): boolean => isNote(lines[at + 1]);
  // A carriage return is news only where some lines have one and others do not.
  const crlf = lines.every((line, at) => line.endsWith('\r') || isNote(line) || isLast(at));
  return lines.flatMap((line, at): CodeLine | [] => {
    if (isNote(line)) return [];
    const text = revealedLine(crlf ? line.slice(1).replace(/\r$/, '') : line.slice(1));
    const common = { text, unterminated: isLast(at) };
    if (line[0] === '+') return { ...common, kind: 'added', new: after++ };
    if (line[0] === '-') return { ...common, kind: 'removed', old: before++ };
    return { ...common, kind: 'same', old: before++, new: after++ };
  });
}

function runsOf(lines: readonly CodeLine[]): Run[] {
  const runs: CodeLine[][] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last && (last[0]?.kind === 'same') === (line.kind === 'same')) last.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** A run that replaces lines stays whole, so that its two sides can stand next to each other. */
function inPieces(run: Run): Run[] {
  if (run[0]?.kind !== run.at(-1)?.kind) return [run];
  return Array.from({ length: Math.ceil(run.length / BLOCK_LINES) }, (_, at) =>
    run.slice(at * BLOCK_LINES, (at + 1) * BLOCK_LINES),
  );
}
