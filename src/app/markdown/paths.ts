/** A file that a text names, and perhaps a line of it. */
export interface FilePlace {
  readonly path: string;
  readonly line?: number;
}

/** A page that can show the agent's files provides this, and paths in its texts become links. */
export abstract class PathOpener {
  abstract canOpenPaths(): boolean;
  abstract openPath(place: FilePlace): void;
}

/** Without a folder or a line, only these endings tell a file from a name such as `user.id`. */
const WELL_KNOWN =
  /\.([cm]?[jt]sx?|jsonc?|ya?ml|toml|ini|lock|md|txt|csv|s?css|html?|xml|vue|svelte|py|rb|go|rs|java|kts?|swift|[ch](pp)?|cs|php|sh|sql|gradle|png|jpe?g|gif|webp|svg)$/i;
/** As in `a.ts:12`, `a.ts:12:5`, `a.ts:12-20` and `a.ts#L12-L20`. */
const LINE = /(?::|#L)(\d+)(?:[:C]\d+)?(?:[-–]L?\d+(?:C\d+)?)?$/;
const EXTENSION = /\.[a-z][a-z\d]{0,9}$/i;
const NOT_IN_PATH = /[\n"'`<>|*?=$:;,]|^[-~@]|\/\/|\s[-/.]/;
/** A word of prose that may be a path. Other scripts may stand right beside one, so it is ASCII. */
const WORD = /[\w./@+-]+(?:(?::|#L)\d+(?::\d+)?(?:-L?\d+)?)?/g;
const LONGEST = 500;

/** Reads a link's target, which its writer meant as a place. */
export function placeOfTarget(target: string): FilePlace | undefined {
  const place = split(decoded(target).replace(/^file:(\/\/)?/i, ''));
  const path = place.path.replace(/#.*/, '');
  return path && !/^[a-z][a-z\d+.-]*:|^\/\//i.test(path) ? { ...place, path } : undefined;
}

/** Reads inline code or a word, if it looks like a file. In prose, `Node.js` is not one. */
export function placeOfText(text: string, inProse = false): FilePlace | undefined {
  if (text.length > LONGEST) return undefined;
  const place = split(text);
  const { path, line } = place;
  // A space in the first name is more likely to follow a command.
  if (!EXTENSION.test(path) || NOT_IN_PATH.test(path) || /^[^/]*\s/.test(path)) return undefined;
  const known = WELL_KNOWN.test(path);
  const nested = path.includes('/');
  const isFile = inProse ? known && (nested || line) : known || nested;
  return isFile ? place : undefined;
}

/** Turns the paths in rendered markdown into links, which `placeOfLink` reads. */
export function linkPaths(content: DocumentFragment): void {
  for (const label of content.querySelectorAll<HTMLElement>('.label')) {
    const place = placeOfTarget(label.title);
    if (place && !label.closest('a')) label.replaceWith(linkTo(place, ...label.childNodes));
  }
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    if (!text.data.includes('.') || text.parentElement?.closest('a, pre, button, math')) continue;
    if (text.parentElement?.localName === 'code') linkCode(text);
    else linkWords(text);
  }
}

export function placeOfLink({ dataset: { path, line } }: HTMLElement): FilePlace | undefined {
  return path === undefined ? undefined : { path, line: Number(line) || undefined };
}

function linkCode(text: Text): void {
  const place = placeOfText(text.data);
  if (place) text.replaceWith(linkTo(place, text.data));
}

function linkWords(text: Text): void {
  for (const { 0: found, index } of [...text.data.matchAll(WORD)].reverse()) {
    const word = found.length > LONGEST ? '' : found.replace(/\.+$/, '');
    const place = placeOfText(word, true);
    if (!place) continue;
    const own = text.splitText(index);
    own.splitText(word.length);
    own.replaceWith(linkTo(place, word));
  }
}

function linkTo({ path, line }: FilePlace, ...content: (Node | string)[]): HTMLAnchorElement {
  const link = Object.assign(document.createElement('a'), { href: location.href });
  Object.assign(link.dataset, { path, line: line ?? '' });
  link.append(...content);
  return link;
}

function split(text: string): FilePlace {
  return { path: text.replace(LINE, ''), line: Number(LINE.exec(text)?.[1]) || undefined };
}

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
