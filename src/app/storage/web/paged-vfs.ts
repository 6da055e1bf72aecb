import type { Database, Sqlite3Static, WasmPointer } from '@sqlite.org/sqlite-wasm';
import { PAGE_BYTES } from './page-store';
import type { PagedFile } from './paged-file';

const VFS_NAME = 'paged';

/** Opens a connection to a file. */
export type Connect = (file: PagedFile) => Database;

/**
 * Gives SQLite a file system (https://sqlite.org/vfs.html) whose files are `PagedFile`s. It has no
 * locks, because one tab owns the database, and no journals, because a commit is atomic already.
 */
export function installPagedVfs({ capi, wasm, oo1, vfs }: Sqlite3Static): Connect {
  const files = new Map<WasmPointer, PagedFile>();
  let opening: PagedFile | undefined;

  const heap = (start: WasmPointer, length: number): Uint8Array =>
    wasm.heap8u().subarray(start, start + length);
  const answer = (out: WasmPointer, value: number, type: 'i32' | 'i64' = 'i32'): 0 => {
    wasm.poke(out, value, type);
    return capi.SQLITE_OK;
  };

  const io = Object.assign(new capi.sqlite3_io_methods(), { $iVersion: 1 });
  vfs.installVfs({
    io: {
      struct: io,
      methods: {
        xRead(handle, buffer, length, position) {
          const file = files.get(handle);
          if (!file?.read(heap(buffer, length), Number(position))) return capi.SQLITE_IOERR_READ;
          return Number(position) + length > file.size
            ? capi.SQLITE_IOERR_SHORT_READ
            : capi.SQLITE_OK;
        },
        xWrite: (handle, buffer, length, position) =>
          files.get(handle)?.write(heap(buffer, length), Number(position))
            ? capi.SQLITE_OK
            : capi.SQLITE_IOERR_WRITE,
        xTruncate(handle, size) {
          files.get(handle)?.truncate(Number(size));
          return capi.SQLITE_OK;
        },
        xClose(handle) {
          files.delete(handle);
          return capi.SQLITE_OK;
        },
        xFileSize: (handle, out) => answer(out, files.get(handle)?.size ?? 0, 'i64'),
        xCheckReservedLock: (_handle, out) => answer(out, 0),
        xFileControl: () => capi.SQLITE_NOTFOUND,
        // The package's types say that this returns a result code. It returns a size.
        xSectorSize: () => PAGE_BYTES as never,
        xDeviceCharacteristics: () => 0,
        // The package gives each function one WebAssembly signature, so these cannot share one.
        xSync: () => capi.SQLITE_OK,
        xLock: () => capi.SQLITE_OK,
        xUnlock: () => capi.SQLITE_OK,
      },
    },
  });

  // The clock and the source of randomness are those of the default file system.
  const standard = new capi.sqlite3_vfs(capi.sqlite3_vfs_find(null));
  const struct = Object.assign(new capi.sqlite3_vfs(), {
    $iVersion: 2,
    $szOsFile: new capi.sqlite3_file().structInfo.sizeof,
    $mxPathname: 64,
    $xCurrentTimeInt64: Reflect.get(standard, '$xCurrentTimeInt64') as WasmPointer,
    $xRandomness: Reflect.get(standard, '$xRandomness') as WasmPointer,
  });
  vfs.installVfs({
    vfs: {
      struct,
      name: VFS_NAME,
      methods: {
        xOpen(_vfs, _name, handle, flags, outFlags) {
          if (!opening || !(flags & capi.SQLITE_OPEN_MAIN_DB)) return capi.SQLITE_CANTOPEN;
          files.set(handle, opening);
          new capi.sqlite3_file(handle).$pMethods = io.pointer;
          return answer(outFlags, flags);
        },
        xFullPathname(_vfs, name, length, out) {
          wasm.cstrncpy(out, name, length);
          return capi.SQLITE_OK;
        },
        xAccess: (_vfs, _name, _flags, out) => answer(out, 0),
        xDelete: () => capi.SQLITE_OK,
      },
    },
  });

  return (file) => {
    opening = file;
    return new oo1.DB({ filename: 'main', vfs: VFS_NAME });
  };
}
