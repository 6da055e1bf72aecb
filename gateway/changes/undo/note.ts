import type { Undo } from '../../../src/protocol/changes-api.ts';

const NAMED_FILES = 50;
const DONE = { restore: 'restored', delete: 'deleted', recreate: 'brought back' } as const;

/** What is added to the next message, so that the agent does not build on edits that are gone. */
export function undoNote(undos: readonly Undo[]): string {
  const sentences = undos
    .filter(({ files }) => files.length > 0)
    .map(({ files, redo }) => {
      const named = files
        .slice(0, NAMED_FILES)
        .map(({ path, action }) => `${JSON.stringify(path)} (${DONE[action]})`);
      if (files.length > NAMED_FILES) named.push(`and ${files.length - NAMED_FILES} more`);
      return `The user ${redo ? 'reapplied' : 'undid'} your earlier changes to ${named.join(', ')}.`;
    });
  if (sentences.length === 0) return '';
  return `\n\n[${sentences.join(' ')} Read these files again before you rely on them.]`;
}
