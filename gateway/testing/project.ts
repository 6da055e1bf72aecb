import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  writeFileSync,
} from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';

/** A folder to edit and to run git in, as a user or an agent would. */
export class Project {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** A repository with these files in its one commit, or with no commit if there are none. */
  static init(path: string, files?: Record<string, string | Buffer>): Project {
    mkdirSync(path, { recursive: true });
    const project = new Project(path);
    project.git('init', '-q', '-b', 'main');
    if (files) project.commit(files);
    return project;
  }

  at(path: string): string {
    return join(this.path, path);
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull };
    return execFileSync('git', [...identity, ...args], {
      cwd: this.path,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  write(files: Record<string, string | Buffer>): void {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), content);
    }
  }

  commit(files: Record<string, string | Buffer> = {}): void {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-qm', 'Work');
  }

  read(path: string): string {
    return readFileSync(this.at(path), 'utf8');
  }

  /** The mode and the bytes of every file and link under the folder, those in `.git` too. */
  contents(): Record<string, string> {
    const entries = readdirSync(this.path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() || entry.isSymbolicLink())
      .map((entry) => {
        const path = join(entry.parentPath, entry.name);
        const content = entry.isFile() ? hash('sha1', readFileSync(path)) : readlinkSync(path);
        return [path, `${lstatSync(path).mode.toString(8)} ${content}`];
      });
    return Object.fromEntries(entries);
  }
}
