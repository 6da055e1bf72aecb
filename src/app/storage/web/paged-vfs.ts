import * as SQLite from '@effect/wa-sqlite';
import { FacadeVFS } from '@effect/wa-sqlite/src/FacadeVFS.js';
import { PAGE_BYTES } from './page-store';
import type { PagedFile } from './paged-file';

/**
 * A file system (https://sqlite.org/vfs.html) whose files are `PagedFile`s. It has no locks, because
 * one tab owns the database, and no journals, because a commit is atomic already.
 */
export class PagedVfs extends FacadeVFS {
  static readonly NAME = 'paged';

  /** The file that the next connection opens. */
  opening?: PagedFile;
  readonly #files = new Map<number, PagedFile>();

  constructor(module: unknown) {
    super(PagedVfs.NAME, module);
  }

  /** The base class's own test says yes to every method in a build that compiles `async` away. */
  hasAsyncMethod(): boolean {
    return false;
  }

  jOpen(_name: string, handle: number, flags: number, outFlags: DataView): number {
    if (!this.opening || !(flags & SQLite.SQLITE_OPEN_MAIN_DB)) return SQLite.SQLITE_CANTOPEN;
    this.#files.set(handle, this.opening);
    outFlags.setInt32(0, flags, true);
    return SQLite.SQLITE_OK;
  }

  jClose(handle: number): number {
    this.#files.delete(handle);
    return SQLite.SQLITE_OK;
  }

  jAccess(_name: string, _flags: number, exists: DataView): number {
    exists.setInt32(0, 0, true);
    return SQLite.SQLITE_OK;
  }

  jRead(handle: number, into: Uint8Array, position: number): number {
    const file = this.#files.get(handle);
    if (!file?.read(into, position)) return SQLite.SQLITE_IOERR_READ;
    return position + into.length > file.size ? SQLite.SQLITE_IOERR_SHORT_READ : SQLite.SQLITE_OK;
  }

  jWrite(handle: number, from: Uint8Array, position: number): number {
    const written = this.#files.get(handle)?.write(from, position);
    return written ? SQLite.SQLITE_OK : SQLite.SQLITE_IOERR_WRITE;
  }

  jTruncate(handle: number, size: number): number {
    this.#files.get(handle)?.truncate(size);
    return SQLite.SQLITE_OK;
  }

  jFileSize(handle: number, size: DataView): number {
    size.setBigInt64(0, BigInt(this.#files.get(handle)?.size ?? 0), true);
    return SQLite.SQLITE_OK;
  }

  jSectorSize(): number {
    return PAGE_BYTES;
  }
}
