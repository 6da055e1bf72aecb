import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';

const PACKAGES = join(import.meta.dirname, '../../node_modules');
/** Past this mean length of line, a file is minified or is data. */
const LINE_CHARS = 100;
/** A file that shrinks by more than this is generated or repetitive, and would flatter the figures. */
const SHRINKS_BY = 3.5;

/** The text of the project's own dependencies, which is real, and the same at each run. */
export class RealText {
  /** The file that the last piece ended in. */
  path = '';
  readonly #files: Iterator<readonly [path: string, text: string]>;
  #rest = '';

  /** `pick` chooses what to use of each file. */
  constructor(pattern: string, pick = (text: string) => text) {
    this.#files = distinctFiles(pattern).map(([path, text]) => [path, pick(text)] as const);
  }

  /** The next piece. None is handed out twice, so a compressor gains nothing from repeats. */
  take(chars: number): string {
    while (this.#rest.length < chars) {
      const { done, value } = this.#files.next();
      if (done) throw new Error('The dependencies have no more text');
      this.path = value[0];
      this.#rest += value[1];
    }
    const piece = this.#rest.slice(0, chars);
    this.#rest = this.#rest.slice(chars);
    return piece.toWellFormed();
  }
}

function* distinctFiles(pattern: string): Generator<[string, string]> {
  const seen = new Set<string>();
  const files = globSync(pattern, { cwd: PACKAGES, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(PACKAGES, join(parentPath, name)))
    // Shuffled, because neighbours in a package resemble each other.
    .map((path) => `${hash('md5', path)}${path}`)
    .sort()
    .map((keyed) => keyed.slice(32));
  for (const path of files) {
    const text = readFileSync(join(PACKAGES, path), 'utf8');
    const digest = hash('md5', text);
    if (!seen.has(digest) && isHandWritten(text)) yield [path, text];
    seen.add(digest);
  }
}

function isHandWritten(text: string): boolean {
  return (
    text.length / text.split('\n').length < LINE_CHARS &&
    text.length / gzipSync(text, { level: 1 }).length < SHRINKS_BY
  );
}
