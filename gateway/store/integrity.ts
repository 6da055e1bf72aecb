import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { codeOf, messageOf, SetupError } from '../errors.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_CORRUPT = 11;

const markerOf = (file: string): string => `${file}.suspect`;

export function versionOf(db: DatabaseSync): number {
  return Number(db.prepare('PRAGMA user_version').get()?.['user_version']);
}

/**
 * Refuses a newer or damaged store. Reading all of it would slow every start, so that is done only
 * before a migration, and after a statement has met damage. Otherwise both ends of each table are read.
 */
export function assertReadable(file: string): void {
  using db = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
  let version: number;
  try {
    version = versionOf(db);
    if (version < MIGRATIONS.length || existsSync(markerOf(file))) readAll(db);
    else readEnds(db);
  } catch (error) {
    const cause = messageOf(error);
    throw new SetupError(`${file} is damaged (${cause}). It was left untouched; restore a backup.`);
  }
  if (version > MIGRATIONS.length) {
    throw new SetupError(`${file} is from a newer Holdfast. It was left untouched; upgrade.`);
  }
  rmSync(markerOf(file), { force: true });
}

/** If an error shows that the store is damaged, makes the next start check all of it. */
export function noteDamage(file: string, error: unknown): void {
  // An extended result code keeps the plain one in its low byte.
  if ((Number(codeOf(error)) & 0xff) === SQLITE_CORRUPT) writeFileSync(markerOf(file), '');
}

function readAll(db: DatabaseSync): void {
  const verdict = db.prepare('PRAGMA quick_check(1)').get()?.['quick_check'];
  if (verdict !== 'ok') throw new Error(String(verdict));
}

function readEnds(db: DatabaseSync): void {
  const tables = db.prepare(
    `SELECT list.name AS name, iif(wr, info.name, 'rowid') AS key
     FROM pragma_table_list list LEFT JOIN pragma_table_info(list.name) info ON info.pk = 1
     WHERE list.schema = 'main' AND list.type = 'table'`,
  );
  for (const { name, key } of tables.all()) {
    for (const direction of ['ASC', 'DESC']) {
      db.prepare(`SELECT * FROM "${name}" ORDER BY "${key}" ${direction} LIMIT 1`).get();
    }
  }
}
