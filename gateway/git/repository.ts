import { relative, resolve, sep } from 'node:path';
import { codeOf } from '../errors.ts';
import { Git } from './git.ts';

/** The user's repository that holds a folder. */
export interface Repository {
  /** The root of its working tree. */
  readonly top: string;
  /** The folder's path from there with a final `/`, or empty at the root. */
  readonly prefix: string;
  readonly indexFile: string;
  readonly excludeFile: string;
}

export type NoRepository = 'no_repository' | 'no_git';

/** Finds a folder's repository. A folder that its repository ignores counts as having none. */
export async function repositoryOf(folder: string): Promise<Repository | NoRepository> {
  const git = new Git(folder);
  const paths = ['--show-toplevel', '--git-path', 'index', '--git-path', 'info/exclude'];
  try {
    const [root, index, exclude] = (await git.ask(['rev-parse', ...paths]))?.split('\n') ?? [];
    if (!root || !index || !exclude) return 'no_repository';
    const top = resolve(root);
    const names = relative(top, folder).split(sep).filter(Boolean);
    if (names[0] === '..' || (names.length > 0 && (await isIgnored(git)))) return 'no_repository';
    return {
      top,
      prefix: names.map((name) => `${name}/`).join(''),
      indexFile: resolve(folder, index),
      excludeFile: resolve(folder, exclude),
    };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return 'no_git';
    throw error;
  }
}

async function isIgnored(git: Git): Promise<boolean> {
  // This command refuses literal paths, and a dot is no pattern.
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  return (await git.ask(['check-ignore', '--quiet', '.'], { env })) !== undefined;
}
