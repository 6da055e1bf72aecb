import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile, FileLines, HunkPage } from '../../../src/protocol/changes-api.ts';
import { Git } from '../../git/git.ts';
import { Pacer } from '../../pacer.ts';
import type { FileChange, FileState } from '../file-change.ts';
import { linesOf } from './lines.ts';
import { readHunks, type PageSize, type Span } from './patch.ts';

export const PATCH_FILE = 'patch';
const LIST_FILE = 'files.jsonl';

/** A changed file: what the app is shown, and what is behind it. */
export interface RecordedFile {
  readonly shown: ChangedFile;
  /** Where its hunks are in the patch. */
  readonly span?: Span;
  /** One change, or for a rename the old name's and then the new name's. None if git was not used. */
  readonly changes: readonly FileChange[];
}

/**
 * Some changes on the disk, in a folder of their own: the list of files, a patch, and a git
 * repository with both sides of each file. It never changes once it is written.
 */
export class ChangeRecord {
  readonly folder: string;
  readonly files: readonly RecordedFile[];

  private constructor(folder: string, files: readonly RecordedFile[]) {
    this.folder = folder;
    this.files = files;
  }

  static async write(folder: string, files: readonly RecordedFile[]): Promise<ChangeRecord> {
    const pacer = new Pacer();
    let lines = '';
    for (const file of files) {
      lines += `${JSON.stringify(file)}\n`;
      await pacer.pause();
    }
    await writeFile(join(folder, LIST_FILE), lines, { flush: true });
    return new ChangeRecord(folder, files);
  }

  /** Undefined if it is not there, as after it has expired. */
  static async read(folder: string): Promise<ChangeRecord | undefined> {
    const lines = await readFile(join(folder, LIST_FILE), 'utf8').catch(() => undefined);
    if (lines === undefined) return undefined;
    const pacer = new Pacer();
    const files: RecordedFile[] = [];
    for (const line of lines.split('\n').slice(0, -1)) {
      files.push(JSON.parse(line));
      await pacer.pause();
    }
    return new ChangeRecord(folder, files);
  }

  get totals(): { files: number; added: number; removed: number } {
    const sum = (name: 'added' | 'removed'): number =>
      this.files.reduce((total, { shown }) => total + shown[name], 0);
    return { files: this.files.length, added: sum('added'), removed: sum('removed') };
  }

  get patchBytes(): number {
    return this.files.reduce((sum, { span = [0, 0] }) => sum + span[1] - span[0], 0);
  }

  async hunks({ shown, span }: RecordedFile, size: PageSize, cursor?: string): Promise<HunkPage> {
    if (!span) return { hunks: [] };
    return readHunks(join(this.folder, PATCH_FILE), shown.path, span, size, cursor);
  }

  bytes({ oid }: FileState): Promise<Buffer> {
    return Git.own(this.folder).bytes(['cat-file', 'blob', oid]);
  }

  async lines(state: FileState, from: number, count: number): Promise<FileLines> {
    const lines: string[] = [];
    let total = 0;
    for await (const { text } of linesOf([await this.bytes(state)])) {
      if (++total >= from && lines.length < count) lines.push(text);
    }
    return { lines, total };
  }
}
