import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';

const TIMEOUT_MS = 10 * 60_000;
const OUTPUT_BYTES = 64 * 1024 * 1024;

/** No hook or monitor of a repository runs because of the gateway, and nothing is fetched. */
const INERT = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'protocol.allow=never',
  'gc.auto=0',
  'maintenance.auto=false',
];

export interface GitOptions {
  readonly input?: string | Buffer;
  readonly config?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
}

/** Git ran, and failed. */
export class GitError extends Error {}

/** Runs the git program in one folder, without a shell. No path is ever read as a pattern. */
export class Git {
  readonly #cwd: string;
  readonly #defaults: GitOptions;

  constructor(cwd: string, defaults: GitOptions = {}) {
    this.#cwd = cwd;
    this.#defaults = defaults;
  }

  /** Git for a repository of the gateway's own, on which none of the user's settings bear. */
  static own(gitDir: string, { config = [], env, signal }: GitOptions = {}): Git {
    return new Git(env?.['GIT_WORK_TREE'] ?? gitDir, {
      signal,
      config: [`core.attributesFile=${devNull}`, 'core.compression=1', ...config],
      env: { GIT_DIR: gitDir, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', ...env },
    });
  }

  bytes(args: readonly string[], { input, config = [], env }: GitOptions = {}): Promise<Buffer> {
    const settings = [...INERT, ...(this.#defaults.config ?? []), ...config];
    const options = {
      cwd: this.#cwd,
      env: { ...baseEnvironment(), ...this.#defaults.env, ...env },
      signal: this.#defaults.signal,
      encoding: 'buffer',
      timeout: TIMEOUT_MS,
      maxBuffer: OUTPUT_BYTES,
    } as const;
    return new Promise((resolve, reject) => {
      const all = [...settings.flatMap((setting) => ['-c', setting]), ...args];
      const child = execFile('git', all, options, (error, output, complaint) => {
        if (!error) resolve(output);
        else if (typeof error.code !== 'number') reject(error);
        else
          reject(new GitError(complaint.toString().trim().slice(-500) || `git ${args[0]} failed`));
      });
      // Git may exit before it has read everything. Its exit code then tells why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  /** The output without its last line end. */
  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** The same for a question, which git answers with "no" by failing. */
  async ask(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    try {
      return await this.text(args, options);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  /** The fields of a `-z` output. With `latin1`, a name that is not UTF-8 keeps its bytes. */
  async fields(args: readonly string[], encoding: BufferEncoding = 'utf8'): Promise<string[]> {
    return (await this.bytes(args)).toString(encoding).split('\0').slice(0, -1);
  }
}

/** Makes the least that git takes for a repository. `git init` would copy the user's templates. */
export async function makeRepository(gitDir: string): Promise<void> {
  for (const folder of ['objects/pack', 'objects/info', 'refs', 'info']) {
    await mkdir(join(gitDir, folder), { recursive: true, mode: 0o700 });
  }
  await writeFile(join(gitDir, 'HEAD'), 'ref: refs/heads/none\n');
}

/** A gateway that was started from a hook or an alias inherits variables that name a repository. */
function baseEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|EXEC_PATH$|CEILING_)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    GIT_LITERAL_PATHSPECS: '1',
    // Without this, even `git status` rewrites the user's index.
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_TERMINAL_PROMPT: '0',
  };
}
