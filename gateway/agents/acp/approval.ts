import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { FileDiff, Hunk } from '../../../src/protocol/task-events.ts';
import { titleOf } from '../../../src/protocol/title.ts';
import { compareDeadline, hunksOf, hunksOfPatch, sideOf } from '../../changes/hunks.ts';
import type { Question } from '../agent.ts';
import { commandLineOf, isRecord, plainTextOf, without } from './tool-arguments.ts';

const TITLE_CHARS = 200;
const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** The names under which agents pass the text of an edit, or the whole of it as a patch. */
const EDIT_TEXT = /^((old|new)_?(str|string|text|content)|content)$/i;
const PATCH = /^(diff|patch)$/;

/** What the updates of a tool call have said so far. */
export interface ToolCall {
  readonly title?: string;
  readonly kind?: string;
  readonly rawInput?: unknown;
  readonly diff?: readonly FileDiff[];
  /** Any prose that came with the call, such as a reason or a plan. */
  readonly texts?: readonly string[];
  /** The files that the call touches. */
  readonly paths?: readonly string[];
}

/** Describes everything that allowing a tool call would grant. The agent works in `folder`. */
export function approvalOf(call: ToolCall, folder: string): Omit<Question, 'options'> {
  const wholeTitle = call.title?.trim() || 'The agent asks for permission';
  const title = headingOf(wholeTitle);
  const markdown = planOf(call);
  if (markdown) return { title: title.replace(/:$/, ''), markdown };
  const { command, rest } = commandOf(call);
  const { hunks, repeats } = changeOf(call, folder);

  const notes = [plainTextOf(without(rest, repeats))];
  // A title too long for a heading usually quotes the command, which need not be shown twice.
  const restOfTitle = title === wholeTitle ? '' : wholeTitle.replace(command?.trim() ?? '', '');
  for (const note of [restOfTitle, ...(call.texts ?? [])]) {
    const known = [title, command, ...notes].some((shown) => shown?.includes(note));
    if (!known && /[^\s`]/.test(note)) notes.push(note.trim());
  }
  // Paths are compared whole, because `/app/build` is not named by `/app/build/tmp`.
  const words = [title, command, ...notes].join(' ').split(/[\s'"`]+/);
  const named = new Set([...words, ...hunks.map(({ path }) => path)]);
  notes.push(...new Set(call.paths?.filter((path) => !named.has(path))));

  const text = notes.filter(Boolean).join('\n') || undefined;
  if (command === undefined && hunks.length === 0) return { title, detail: text };
  return { title, command, hunks: hunks.length ? hunks : undefined, input: text };
}

/** The plan that a call to leave plan mode presents. */
function planOf({ kind, rawInput }: ToolCall): string | undefined {
  const plan = kind === 'switch_mode' && isRecord(rawInput) && rawInput['plan'];
  return typeof plan === 'string' ? plan : undefined;
}

/** The first line of a title, which ends in an ellipsis if there is more. */
function headingOf(title: string): string {
  if (!title.includes('\n') && title.length <= TITLE_CHARS) return title;
  return titleOf(`${title.split('\n', 1)[0]} …`, TITLE_CHARS);
}

/** The command that a call would run, and its other arguments. */
function commandOf({ kind, title, rawInput }: ToolCall): { command?: string; rest: unknown } {
  const args = isRecord(rawInput) ? rawInput : {};
  for (const name of ['command', 'cmd']) {
    const { [name]: value, ...rest } = args;
    const line = commandLineOf(value);
    if (line)
      return { command: line.command, rest: { ...(line.shell && { shell: line.shell }), ...rest } };
  }
  if (kind !== 'execute') return { rest: rawInput };
  if (typeof rawInput === 'string') return { command: rawInput, rest: undefined };
  // Gemini sends no arguments, and has the command as its title.
  return { command: plainTextOf(rawInput) ? undefined : title, rest: rawInput };
}

/** The change that a call would make. `repeats` picks out the arguments that only restate it. */
function changeOf(
  { diff = [], rawInput }: ToolCall,
  folder: string,
): { hunks: Hunk[]; repeats: (name: string, value: string) => boolean } {
  const files = diff.map((file) => comparedWithDisk(file, folder));
  const deadline = compareDeadline();
  const compared = files.flatMap((file) => hunksOf(file, deadline));
  // OpenCode sends the two sides of some files only, but all of its change as a patch.
  const patched = Object.entries(isRecord(rawInput) ? rawInput : {})
    .flatMap(([name, value]) =>
      PATCH.test(name) && typeof value === 'string' ? (hunksOfPatch(value, deadline) ?? []) : [],
    )
    .filter(({ path }) => !files.some((file) => file.path === path));
  const hunks = [...patched, ...compared];

  const paths = new Set(hunks.map(({ path }) => path));
  const sides = files.flatMap(({ old_text = '', new_text }) => [old_text, new_text]);
  // OpenCode strips the common indentation from its patch, so indentation is not compared.
  const patchSides = [sideOf(patched, '-'), sideOf(patched, '+')].map(unindented);
  const repeats = (name: string, value: string): boolean => {
    if (hunks.length === 0) return false;
    if (PATCH.test(name))
      return hunksOfPatch(value, deadline)?.every(({ path }) => paths.has(path)) ?? false;
    if (EDIT_TEXT.test(name)) {
      return (
        sides.some((side) => side.includes(value.trim())) ||
        patchSides.some((side) => side.includes(unindented(value)))
      );
    }
    return /^(file_?)?path$/i.test(name) && paths.size === 1 && paths.has(value);
  };
  return { hunks, repeats };
}

function unindented(text: string): string {
  return text.replace(/^[ \t]+/gm, '');
}

/**
 * Restates a diff against the file that is on disk now. Claude presents a file that it would
 * overwrite as a new one, and several agents send only a fragment, with no context or line numbers.
 */
function comparedWithDisk(diff: FileDiff, folder: string): FileDiff {
  const { path, old_text, new_text } = diff;
  const current = textOfFile(resolve(folder, path));
  if (current === undefined) return diff;
  if (old_text === undefined) return current === new_text ? diff : { ...diff, old_text: current };
  const at = current.indexOf(old_text);
  if (at < 0 || at !== current.lastIndexOf(old_text)) return diff;
  const changed = current.slice(0, at) + new_text + current.slice(at + old_text.length);
  return { path, old_text: current, new_text: changed };
}

export function textOfFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
