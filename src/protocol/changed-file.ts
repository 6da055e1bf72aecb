import * as z from 'zod/mini';
import { lenient, listOf } from './lenient.ts';

const text = z.string();
const count = z.catch(z.number(), 0);

/**
 * A run of changed lines with their context. Each line starts with a space, `+` or `-`, except a
 * unified diff's `\ No newline at end of file`. A line keeps its carriage return.
 */
export const Hunk = z.object({
  path: text,
  /** The number of its first line in the old file. */
  old_start: z.number(),
  new_start: z.number(),
  lines: z.array(text),
});
export type Hunk = z.infer<typeof Hunk>;

/** Some of a file's hunks. A page holds about 400 lines. */
export const HunkPage = z.object({
  /** A long hunk is cut at the end of a page, and goes on in the next with no gap. */
  hunks: listOf(Hunk),
  /** The next call's `cursor`. It is absent on the last page. */
  next: lenient(text),
});
export type HunkPage = z.infer<typeof HunkPage>;

export const ChangedFile = z.object({
  path: text,
  /** `mode` means that only the mode changed. A renamed file may have changed lines too. */
  kind: z.catch(z.enum(['added', 'deleted', 'renamed', 'modified', 'mode']), 'modified'),
  /** Only `text`, `link` (its target) and `submodule` (its commit) have hunks. */
  content: z.catch(z.enum(['text', 'binary', 'image', 'link', 'submodule', 'too_large']), 'binary'),
  old_path: lenient(text),
  /** In git's form, such as `100755`. Both are present if the mode changed, and otherwise neither. */
  old_mode: lenient(text),
  new_mode: lenient(text),
  /** In bytes. */
  old_size: lenient(z.number()),
  new_size: lenient(z.number()),
  added: count,
  removed: count,
  /** The first page of its hunks. In a small change every file has it, with no `next`. */
  page: lenient(HunkPage),
});
export type ChangedFile = z.infer<typeof ChangedFile>;
