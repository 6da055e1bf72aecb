import type { Side } from '../../protocol/changes-api';

/** One line of a file, as the user saw it. */
export interface LinePlace {
  readonly path: string;
  /** A removed line is on the old side, and has the number that it had there. */
  readonly side: Side;
  readonly line: number;
  /** The start of the line's text. It tells the agent which line is meant if the numbers have moved. */
  readonly code: string;
}

/** What the user has written about a line. It waits in the conversation's draft. */
export interface LineComment extends LinePlace {
  readonly text: string;
}

export function isSamePlace(a: LinePlace, b: LinePlace): boolean {
  return a.line === b.line && a.side === b.side && a.path === b.path && a.code === b.code;
}

export function nameOfPlace({ path, line, side }: LinePlace): string {
  const place = `${path}:${line}`;
  return side === 'old' ? $localize`${place}:place: (removed)` : place;
}

/** One message that holds a text and each comment, under its file and line. */
export function withComments(text: string, comments: readonly LineComment[] = []): string {
  const blocks = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map((comment) =>
      [nameOfPlace(comment), comment.code && `> ${comment.code}`, comment.text.trim()]
        .filter(Boolean)
        .join('\n'),
    );
  return [text, ...blocks].filter(Boolean).join('\n\n');
}
