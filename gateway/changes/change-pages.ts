import type {
  ChangedFile,
  ChangeList,
  FileLines,
  HunkPage,
  Side,
} from '../../src/protocol/changes-api.ts';
import { HttpError } from '../errors.ts';
import type { ChangeSet } from './change-sets.ts';
import { hasBytes, type FileState } from './file-change.ts';
import type { ChangeRecord, RecordedFile } from './records/change-record.ts';
import type { PageSize } from './records/patch.ts';

const LIST_FILES = 500;
const PAGE: PageSize = { lines: 400, bytes: 64 * 1024 };
const WHOLE: PageSize = { lines: Infinity, bytes: Infinity };
/** A change whose patch is no larger than this comes whole with its list. */
const SMALL_BYTES = 128 * 1024;
/** A change within these bounds comes whole with its task's events, so a pocketed phone has it too. */
const IN_EVENT = { files: 50, bytes: 24 * 1024 };

/** Names a file among some changes. */
export interface FileQuery {
  readonly path: string;
  readonly version?: string;
}

/** A page of the list, with all the hunks of a small change, or else with enough for a first screen. */
export async function listPage(
  { summary, version, record }: ChangeSet,
  from: number,
): Promise<ChangeList> {
  if (!record) return { summary, version, files: [] };
  const isSmall = record.patchBytes <= SMALL_BYTES;
  let linesLeft = isSmall ? Infinity : from === 0 ? PAGE.lines : 0;
  const files: ChangedFile[] = [];
  for (const file of record.files.slice(from, from + LIST_FILES)) {
    const page = linesLeft > 0 ? await record.hunks(file, isSmall ? WHOLE : PAGE) : undefined;
    // A page may be full after a few long lines.
    if (page?.next) linesLeft = 0;
    for (const { lines } of page?.hunks ?? []) linesLeft -= lines.length;
    files.push({ ...file.shown, page });
  }
  const next = from + LIST_FILES;
  return { summary, version, files, next: next < record.files.length ? next : undefined };
}

/** All the files with all their hunks, if there is little enough of them. */
export async function filesForEvent(record?: ChangeRecord): Promise<ChangedFile[] | undefined> {
  if (!record || record.files.length > IN_EVENT.files || record.patchBytes > IN_EVENT.bytes) {
    return undefined;
  }
  return Promise.all(
    record.files.map(async (file) => ({ ...file.shown, page: await record.hunks(file, WHOLE) })),
  );
}

export function hunkPage(
  set: ChangeSet,
  query: FileQuery & { cursor?: string },
): Promise<HunkPage> {
  const { record, file } = find(set, query);
  return record.hunks(file, PAGE, query.cursor);
}

export function sideLines(
  set: ChangeSet,
  query: FileQuery & { side: Side; from: number; count: number },
): Promise<FileLines> {
  const { record, file } = find(set, query);
  return record.lines(stateOf(file, query.side), query.from, query.count);
}

export function sideBytes(set: ChangeSet, query: FileQuery & { side: Side }): Promise<Buffer> {
  const { record, file } = find(set, query);
  return record.bytes(stateOf(file, query.side));
}

export function noSnapshot(): HttpError {
  return new HttpError(409, 'no_snapshot', 'The server has no snapshot of these changes');
}

export function notAmongChanges(): HttpError {
  return new HttpError(404, 'unknown_file', 'This file is not among the changes');
}

function find(
  { record, summary, version }: ChangeSet,
  query: FileQuery,
): { record: ChangeRecord; file: RecordedFile } {
  if (summary.state !== 'ready') throw noSnapshot();
  if (query.version && query.version !== version) {
    throw new HttpError(409, 'changes_moved', 'There are newer changes');
  }
  const file = record?.files.find(({ shown }) => shown.path === query.path);
  if (!record || !file) throw notAmongChanges();
  return { record, file };
}

function stateOf({ changes }: RecordedFile, side: Side): FileState {
  if (changes.length === 0) throw noSnapshot();
  const state = side === 'old' ? changes[0]?.before : changes.at(-1)?.after;
  if (state && hasBytes(state)) return state;
  throw new HttpError(404, 'unknown_file', `The server has no ${side} side of this file`);
}
