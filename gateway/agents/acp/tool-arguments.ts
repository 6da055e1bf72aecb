export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Writes a command as one would type it. In `sh -c script`, the script is the command. */
export function commandLineOf(value: unknown): { command: string; shell?: string } | undefined {
  if (typeof value === 'string') return value ? { command: value } : undefined;
  if (!Array.isArray(value) || !value.every((word) => typeof word === 'string')) return undefined;
  const [program = '', flag = '', script, ...more] = value;
  if (
    script &&
    more.length === 0 &&
    /(^|\/)(ba|da|z)?sh$/.test(program) &&
    /^-[a-z]*c$/.test(flag)
  ) {
    return { command: script, shell: `${program} ${flag}` };
  }
  return program ? { command: value.map(quoted).join(' ') } : undefined;
}

/** One word of a shell command. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Removes the strings that `unwanted` picks from arguments, and any object that this empties. */
export function without(
  value: unknown,
  unwanted: (name: string, text: string) => boolean,
): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  const kept = entries
    .filter(([name, each]) => typeof each !== 'string' || !unwanted(name, each))
    .map(([name, each]) => [name, without(each, unwanted)] as const)
    .filter(([, each]) => each !== undefined);
  if (kept.length === 0 && entries.length > 0) return undefined;
  return Array.isArray(value) ? kept.map(([, each]) => each) : Object.fromEntries(kept);
}

/** Writes arguments one to a line. A nested or multi-line value is indented under its name. */
export function plainTextOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const indented = (text: string): string => text.replaceAll('\n', '\n  ');
  if (Array.isArray(value))
    return value.map((item) => `- ${indented(plainTextOf(item))}`).join('\n');
  return Object.entries(value)
    .map(([name, each]) => {
      const text = plainTextOf(each);
      const below = text && (typeof each === 'object' || text.includes('\n'));
      return below ? indented(`${name}:\n${text}`) : `${name}: ${text}`;
    })
    .join('\n');
}
