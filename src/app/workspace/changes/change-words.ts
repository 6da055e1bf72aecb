import type { ChangedFile, ChangeSummary, NoSnapshot } from '../../../protocol/changes-api';
import { revealedLine } from '../../chat/parts/revealed';
import { formatSize } from '../../common/format-size';

const EXECUTABLE = '100755';
const PLAIN = '100644';

/** Such as "4 files, +120 −8". */
export function summaryWords(summary: ChangeSummary): string {
  if (summary.state === 'pending') return $localize`The changes are still being worked out.`;
  if (summary.state === 'missing')
    return `${$localize`The changes are not known.`} ${reasonWords(summary.reason)}`;
  const { files, added, removed } = summary;
  const lines = `+${added} −${removed}`;
  return files === 1
    ? $localize`1 file, ${lines}:lines:`
    : $localize`${files}:count: files, ${lines}:lines:`;
}

/** What the user should know before trusting these changes. */
export function caveatsOf(summary: ChangeSummary): string[] {
  if (summary.state !== 'ready') return [summaryWords(summary)];
  const { source, reason, shared } = summary;
  const gap =
    source === 'tools'
      ? $localize`These are only the edits that the agent's tools reported. What it changed through the shell is missing, and nothing can be undone.`
      : $localize`Some task's changes are missing here.`;
  return [
    reason && `${reasonWords(reason)} ${gap}`,
    shared &&
      $localize`Another conversation worked in this folder at the same time, so some of these changes may be its.`,
  ].filter((words) => typeof words === 'string');
}

function reasonWords(reason: NoSnapshot): string {
  const words = {
    no_repository: $localize`The folder is not in a git repository.`,
    no_git: $localize`Git is not installed on the server.`,
    slow: $localize`The folder's snapshot was not ready when the task began.`,
    too_large: $localize`There were too many files for a snapshot.`,
    failed: $localize`The folder's snapshot failed.`,
    expired: $localize`The server no longer keeps the snapshot.`,
  };
  return words[reason];
}

/** What happened to a file, besides any lines that changed. */
export function factsOf(file: ChangedFile): string {
  return [kindWords(file), modeWords(file), contentWords(file)].filter(Boolean).join(' · ');
}

function kindWords({ kind, old_path = '' }: ChangedFile): string | false {
  if (kind === 'added') return $localize`New`;
  if (kind === 'deleted') return $localize`Deleted`;
  return kind === 'renamed' && $localize`Renamed from ${revealedLine(old_path)}:path:`;
}

function modeWords({ old_mode: before, new_mode: after }: ChangedFile): string | undefined {
  if (before === PLAIN && after === EXECUTABLE) return $localize`Made executable`;
  if (before === EXECUTABLE && after === PLAIN) return $localize`No longer executable`;
  return before && $localize`Mode ${before}:before: → ${after}:after:`;
}

function contentWords({ content, kind, old_size, new_size }: ChangedFile): string {
  const sides = kind === 'mode' ? [new_size] : [old_size, new_size];
  const sizes = sides.flatMap((size) => (size === undefined ? [] : formatSize(size))).join(' → ');
  const words = {
    text: '',
    link: $localize`Symbolic link`,
    submodule: $localize`Submodule`,
    image: $localize`Image, ${sizes}:size:`,
    binary: $localize`Binary file, ${sizes}:size:`,
    too_large: $localize`Too large to compare, ${sizes}:size:`,
  };
  return words[content];
}
