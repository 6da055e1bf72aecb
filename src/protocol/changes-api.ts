/**
 * The features `changes`, `files` and `worktrees`. Every path is relative to the conversation's
 * folder, with `/` between its names. `CHANGES` stands for `/tasks/:id/changes` or
 * `/conversations/:id/changes`. Bytes are always sent as a download that no browser runs.
 */
import * as z from 'zod/mini';
import { ChangeSummary } from './change-summary.ts';
import { ChangedFile } from './changed-file.ts';
import { lenient, listOf } from './lenient.ts';

export { ChangeSummary, NoSnapshot } from './change-summary.ts';
export { ChangedFile, HunkPage } from './changed-file.ts';

const text = z.string();
const count = z.catch(z.number(), 0);
const flag = z.catch(z.boolean(), false);

/** The refusals of these routes, besides `unknown_task` and `unknown_conversation`. */
export type ChangesErrorCode =
  | 'unknown_file' // 404: it does not exist, is not among the changes, or has no such side.
  | 'no_folder' // 404: the conversation's agent has no files, or its folder is gone.
  | 'unknown_undo' // 404
  | 'no_worktree' // 404
  | 'forbidden_path' // 403: it is outside the folder, or in `.git`.
  | 'no_snapshot' // 409: this needs git's snapshots, which are missing or have expired.
  | 'changes_moved' // 409: the `version` is no longer current, so fetch the list again.
  | 'folder_busy' // 409: a task is running in the folder.
  | 'worktree_has_work' // 409: ask the user, then repeat with `discard=true`.
  | 'request_conflict' // 409: the request id belongs to another undo.
  | 'too_large'; // 413: the file is over 25 MB.

/**
 * `GET CHANGES?from=`: at most 500 files. It waits some seconds for a `pending` summary. A
 * conversation's changes run from before its first task to after its last task or undo.
 */
export const ChangeList = z.object({
  summary: ChangeSummary,
  /** Names this content. A task's never changes. The other routes take it as an optional `version`. */
  version: z.catch(text, ''),
  files: listOf(ChangedFile),
  /** The next call's `from`. */
  next: lenient(z.number()),
});
export type ChangeList = z.infer<typeof ChangeList>;

// `GET CHANGES/hunks?path=&cursor=&version=` gives a `HunkPage`.

/** `GET CHANGES/file?path=&side=&version=` gives the bytes of one side. `path` is the listed one. */
export type Side = 'old' | 'new';

/** `GET CHANGES/lines?path=&side=&from=&count=&version=`. `from` starts at 1, and `count` is at most 1000. */
export const FileLines = z.object({
  /** Each keeps its carriage return, as in a hunk. There may be fewer than were asked for. */
  lines: z.array(text),
  /** How many lines that side has. */
  total: count,
});
export type FileLines = z.infer<typeof FileLines>;

/** What to undo: a task, or an earlier undo by its request id. With `path`, only that file. */
export type UndoTarget = ({ task_id: string } | { undo_id: string }) & { path?: string };

/** `POST /conversations/:id/undos/preview`, with an `UndoTarget`. It changes nothing. */
export const UndoPlan = z.object({
  /** `restore` puts the earlier content back, `delete` removes a new file, `recreate` brings one back. */
  files: listOf(z.object({ path: text, action: z.enum(['restore', 'delete', 'recreate']) })),
  /** The files that are left alone. Both names of a renamed file are, or neither. */
  refused: listOf(
    z.object({
      path: text,
      reason: z.catch(z.enum(['changed', 'already_undone', 'unsupported', 'failed']), 'changed'),
    }),
  ),
});
export type UndoPlan = z.infer<typeof UndoPlan>;

/**
 * `POST /conversations/:id/undos`, with an `UndoTarget` and a `request_id`. A repeat answers the
 * same and does nothing. The agent is told of the undo with the conversation's next message.
 */
export const Undo = z.extend(UndoPlan, {
  request_id: text,
  /** The task whose files these are, also when it undoes an undo. */
  task_id: text,
  /** The request id of the undo that it undid. */
  undo_id: lenient(text),
  /** It put the task's changes back, as the undo of an undo does. */
  redo: flag,
  created_at: count,
});
export type Undo = z.infer<typeof Undo>;

/** `GET /conversations/:id/undos`, oldest first. Fetch it when the row's `undo_rev` moves. */
export const UndoList = z.object({ undos: listOf(Undo) });
export type UndoList = z.infer<typeof UndoList>;

/**
 * `GET /conversations/:id/files?path=`, folders first. With no `path` it is the folder itself.
 * `GET /conversations/:id/file?path=` gives a file's bytes. Both take an absolute path inside the
 * folder too, as tools and replies write them.
 */
export const FolderListing = z.object({
  path: text,
  entries: listOf(
    z.object({ name: text, type: z.enum(['file', 'folder']), size: lenient(z.number()) }),
  ),
  /** The folder has more than the 2000 entries that are listed. */
  more: flag,
});
export type FolderListing = z.infer<typeof FolderListing>;

/**
 * `GET /conversations/:id/paths?q=`, or for a new chat `GET /agents/:id/paths?folder=&q=`: the 30
 * best matches, without ignored files. A folder's path ends in `/`.
 */
export const PathMatches = z.object({ paths: z.array(text) });
export type PathMatches = z.infer<typeof PathMatches>;

/** `GET /agents/:id/workspace?folder=`: what a new conversation would find there. */
export const Workspace = z.object({
  /** The agent works on files, so they can be browsed and completed. */
  files: flag,
  repository: flag,
  /** The first message may say `"worktree": true`. That takes a repository with a commit. */
  can_worktree: flag,
  /** Another conversation is running there, or has within a day. */
  in_use: flag,
});
export type Workspace = z.infer<typeof Workspace>;

/**
 * `GET /conversations/:id/worktree`. `DELETE` on it answers the same with `removed`, and refuses
 * while `uncommitted` is above 0 unless the query has `discard=true`. A branch with commits of its
 * own is always kept. Deleting the conversation removes its worktree only if that discards nothing.
 */
export const WorktreeStatus = z.object({
  path: text,
  branch: text,
  /** The files that removing it would discard: changed, new or ignored. */
  uncommitted: count,
  /** The commits that no other branch has. */
  unmerged: count,
  /** The conversation then goes on in the folder that the worktree was made from. */
  removed: flag,
});
export type WorktreeStatus = z.infer<typeof WorktreeStatus>;
