/** An `@` right after a letter or a digit is part of an address. Quotes hold a path with spaces. */
const MENTION = /(?<![\w.@/-])@(?:"([^"\n]{0,300})|([^\s"]{0,300}))$/;

/** The composer's text, with the place of the caret. */
export interface Typing {
  readonly text: string;
  readonly caret: number;
}

/** What has been typed of a path, if the caret is at the end of one that follows `@`. */
export function mentionAt({ text, caret }: Typing): string | undefined {
  const [found, quoted, plain] = mentionBefore(text, caret) ?? [];
  return found && (quoted ?? plain);
}

/** The text with that path completed. A folder leaves the mention open, for a name inside it. */
export function withMention({ text, caret }: Typing, path: string): Typing {
  const start = caret - (mentionBefore(text, caret)?.[0].length ?? 0);
  const quote = /\s/.test(path) ? '"' : '';
  const head = `${text.slice(0, start)}@${quote}${path}${path.endsWith('/') ? '' : `${quote} `}`;
  return {
    text: head + text.slice(caret).replace(/^ /, head.endsWith(' ') ? '' : ' '),
    caret: head.length,
  };
}

function mentionBefore(text: string, caret: number): RegExpExecArray | null {
  return MENTION.exec(text.slice(Math.max(caret - 400, 0), caret));
}
