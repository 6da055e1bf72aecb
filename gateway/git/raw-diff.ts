/** One line of git's `--raw` output. A side that does not exist has the mode `000000`. */
export interface RawChange {
  readonly oldMode: string;
  readonly newMode: string;
  readonly oldOid: string;
  readonly newOid: string;
  /** `A`, `D`, `M`, `R` for a rename, or `T` for a change of type. */
  readonly status: string;
  readonly oldPath: string;
  readonly path: string;
}

/** Reads the fields of `--raw -z`. */
export function* rawChanges(fields: readonly string[]): Generator<RawChange, void> {
  for (let at = 0; at < fields.length;) {
    const head = (fields[at++] ?? '').slice(1).split(' ');
    const [oldMode = '', newMode = '', oldOid = '', newOid = '', score = ''] = head;
    const status = score.charAt(0);
    const oldPath = fields[at++] ?? '';
    const path = status === 'R' ? (fields[at++] ?? '') : oldPath;
    yield { oldMode, newMode, oldOid, newOid, status, oldPath, path };
  }
}
