import { readFile, stat } from 'node:fs/promises';
import { isWithin, wirePath } from '../../files/paths.ts';
import { Git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';

const BORROWED = String.raw`^core\.(excludesfile|precomposeunicode)$`;

/** What a repository ignores besides its `.gitignore` files. */
export interface IgnoreRules {
  /** The content of `info/exclude`. */
  readonly exclude: string;
  /** The user's settings that bear on which files there are. */
  readonly config: readonly string[];
  /** It differs once these rules or the user's index have changed. */
  readonly stamp: string;
}

/** Reads the rules, and adds the gateway's data folder if that lies in the working tree. */
export async function ignoreRulesOf(repository: Repository, data: string): Promise<IgnoreRules> {
  const { top, excludeFile, indexFile } = repository;
  const [settings = '', theirs, index] = await Promise.all([
    new Git(top).ask(['config', '-z', '--get-regexp', BORROWED]),
    readFile(excludeFile, 'utf8').catch(() => ''),
    stat(indexFile).catch(() => undefined),
  ]);
  const config = settings
    .split('\0')
    .filter(Boolean)
    .map((setting) => setting.replace('\n', '='));
  const ours = isWithin(top, data) ? `/${wirePath(top, data).replace(/[\\*?[ ]/g, '\\$&')}/` : '';
  const exclude = `${theirs}\n${ours}\n`;
  return { exclude, config, stamp: JSON.stringify([exclude, config, index?.mtimeMs, index?.size]) };
}

/** The files in an index that the rules would ignore. */
export function ignoredInIndex(git: Git, { prefix }: Repository): Promise<string[]> {
  const options = ['-z', '--cached', '--ignored', '--exclude-standard'];
  return git.fields(['ls-files', ...options, '--', prefix || '.'], 'latin1');
}
