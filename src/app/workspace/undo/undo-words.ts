import type { UndoPlan } from '../../../protocol/changes-api';
import { revealedLine } from '../../chat/parts/revealed';

const NAMED_FILES = 12;

/** What an undo will do, and what it will leave alone. */
export function planWords(plan: UndoPlan): string {
  const headings = {
    restore: $localize`These files get their earlier content back:`,
    delete: $localize`These files are deleted:`,
    recreate: $localize`These files are brought back:`,
  };
  const groups = Map.groupBy(plan.files, ({ action }) => headings[action]);
  return [listsOf(groups), refusalWords(plan)].filter(Boolean).join('\n\n');
}

export function refusalWords({ refused }: UndoPlan): string {
  const headings = {
    changed: $localize`These files have changed since, and are left alone:`,
    already_undone: $localize`These files are that way already:`,
    unsupported: $localize`These cannot be put back, and are left alone:`,
    failed: $localize`These files could not be written:`,
  };
  return listsOf(Map.groupBy(refused, ({ reason }) => headings[reason]));
}

function listsOf(groups: ReadonlyMap<string, readonly { path: string }[]>): string {
  const lists = [...groups].map(([heading, files]) => {
    const named = files.slice(0, NAMED_FILES).map(({ path }) => `•\u00a0${revealedLine(path)}`);
    const rest = files.length - named.length;
    return [heading, ...named, ...(rest ? [$localize`and ${rest}:count: more`] : [])].join('\n');
  });
  return lists.join('\n\n');
}
