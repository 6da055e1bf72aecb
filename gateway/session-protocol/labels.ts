/** Clients answer a question by label, so a label that repeats gets a number. */
export function labelsOf(options: readonly { readonly label: string }[]): string[] {
  const counts = new Map<string, number>();
  return options.map(({ label }) => {
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    return count > 1 ? `${label} (${count})` : label;
  });
}
