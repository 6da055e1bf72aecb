export const KINDS = ['lost', 'duplicated', 'run_twice', 'stuck', 'diverged'] as const;
export type Violation = [kind: (typeof KINDS)[number], what: string];

/** The text among a message's stored parts. */
export function textOf(parts: string): string {
  return JSON.parse(parts)
    .flatMap(({ kind, text }: any) => (kind === 'text' ? text : []))
    .join('');
}
