import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { RealText } from './real-text.ts';

export const CALLS = 2000;
/** The last calls have no words between them, so they make one long run. */
const UNBROKEN_CALLS = 500;
const KB = 1024;

/** One tool call of a coding agent, and what the agent says before it. */
export interface ToolCall {
  readonly id: string;
  readonly kind: 'read' | 'search' | 'execute' | 'edit';
  readonly title: string;
  readonly input: object;
  readonly output: string;
  readonly diff?: { readonly path: string; readonly oldText: string; readonly newText: string };
  readonly failed?: boolean;
  readonly thought?: string;
  readonly remark?: string;
}

let work: ToolCall[] | undefined;

/** The calls of the long task, the same at each run. docs/performance.md explains their sizes. */
export function codingWork(): readonly ToolCall[] {
  if (work) return work;
  const code = new RealText('**/*.{js,mjs,cjs,ts}');
  const said = new Set<string>();
  const prose = new RealText('**/*.md', (text) =>
    (text.match(/^[A-Z][a-z][\w ,.']{60,}$/gm) ?? [])
      .filter((sentence) => !said.has(sentence) && said.add(sentence))
      .join(' '),
  );
  const words = (chars: number) => prose.take(chars);
  work = Array.from({ length: CALLS }, (_, at) => {
    const speaks = at < CALLS - UNBROKEN_CALLS;
    return {
      id: `toolu_${hash('sha256', `${at}`, 'base64url').slice(0, 24)}`,
      ...callOf(at, code, words),
      thought: speaks && at % 24 === 0 ? words(600) : undefined,
      remark: speaks && at % 8 === 0 ? `${words(160)}\n\n` : undefined,
    };
  });
  return work;
}

function callOf(
  at: number,
  code: RealText,
  words: (chars: number) => string,
): Omit<ToolCall, 'id'> {
  const draw = (name: string) => hash('sha256', name + at, 'buffer').readUInt32BE() / 2 ** 32;
  const evenly = (least: number, most: number) =>
    code.take(Math.round(least + (most - least) * draw('size')));
  const mostlySmall = (least: number, most: number) =>
    code.take(Math.round(least * (most / least) ** draw('size')));
  const kind = draw('kind');
  if (kind < 0.45) {
    const output = evenly(KB, 48 * KB);
    return { kind: 'read', title: `Read ${code.path}`, input: { file_path: code.path }, output };
  }
  if (kind < 0.6) {
    const [oldText, added] = [evenly(4 * KB, 28 * KB), code.take(300)];
    const cut = oldText.lastIndexOf('\n', oldText.length / 2) + 1;
    const newText = `${oldText.slice(0, cut)}${added}\n${oldText.slice(cut)}`;
    const { path } = code;
    const input = { file_path: path, new_string: added };
    return {
      kind: 'edit',
      title: `Edit ${path}`,
      input,
      output: '',
      diff: { path, oldText, newText },
    };
  }
  if (kind < 0.75) {
    const pattern = words(24);
    const output = mostlySmall(100, 10 * KB);
    return { kind: 'search', title: `grep "${pattern}"`, input: { pattern }, output };
  }
  const output = mostlySmall(40, 30_000);
  const command = `npm test -- ${code.path}`;
  const input = { command, description: words(40) };
  return { kind: 'execute', title: command, input, output, failed: draw('fails') < 0.1 };
}

/** What the tools put out: each call's final text, and both sides of its diff. */
export function outputOfWork(): { bytes: number; gzipped: number } {
  const all = Buffer.from(
    codingWork()
      .map(({ output, diff }) => output + (diff ? diff.oldText + diff.newText : ''))
      .join(''),
  );
  return { bytes: all.length, gzipped: gzipSync(all).length };
}
