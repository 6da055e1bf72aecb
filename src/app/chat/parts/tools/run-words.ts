import type { ToolPart } from '../../../storage/reply-part';

type Work = 'read' | 'edit' | 'execute' | 'search' | 'fetch' | 'other';

const WORK_BY_CATEGORY = new Map<string | undefined, Work>([
  ['read', 'read'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['execute', 'execute'],
  ['search', 'search'],
  ['fetch', 'fetch'],
]);

const WORDS: Readonly<Record<Work, (count: number, alone: boolean) => string>> = {
  read: (count) => (count === 1 ? $localize`read 1 file` : $localize`read ${count}:count: files`),
  edit: (count) =>
    count === 1 ? $localize`changed 1 file` : $localize`changed ${count}:count: files`,
  execute: (count) =>
    count === 1 ? $localize`ran 1 command` : $localize`ran ${count}:count: commands`,
  search: (count) =>
    count === 1 ? $localize`searched once` : $localize`searched ${count}:count: times`,
  fetch: (count) =>
    count === 1 ? $localize`fetched 1 page` : $localize`fetched ${count}:count: pages`,
  other: (count, alone) => {
    if (alone) return $localize`used ${count}:count: tools`;
    return count === 1 ? $localize`used 1 other tool` : $localize`used ${count}:count: other tools`;
  },
};

/** Sums up a run of tool calls, such as "Read 14 files, ran 3 commands". */
export function runWords(tools: readonly ToolPart[]): string {
  const groups = Map.groupBy(tools, ({ category }) => WORK_BY_CATEGORY.get(category) ?? 'other');
  const phrases = (Object.keys(WORDS) as Work[]).flatMap((work) => {
    const calls = groups.get(work);
    if (!calls) return [];
    return WORDS[work](work === 'edit' ? countFiles(calls) : calls.length, groups.size === 1);
  });
  const language = document.documentElement.lang || 'en';
  const line = new Intl.ListFormat(language, { style: 'narrow' }).format(phrases);
  return line.charAt(0).toLocaleUpperCase(language) + line.slice(1);
}

/** A file that is edited twice counts once. A call that names no file counts as one. */
function countFiles(edits: readonly ToolPart[]): number {
  const files = edits.flatMap(({ id, diff, diffSummary }) => {
    const paths = (diffSummary ?? diff ?? []).map(({ path }) => path);
    return paths.length ? paths : id;
  });
  return new Set(files).size;
}
