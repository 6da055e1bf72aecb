/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A string or an argument vector as one would type it. A script for a shell is given by itself. */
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

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Arguments without the named strings that `unwanted` picks, and without what that leaves empty. */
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

/** Arguments for a person to read: one to a line, with whatever is longer indented under its name. */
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
