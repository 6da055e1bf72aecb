/** Whether a media type is among `patterns`, which are as in HTML's `accept`. */
export function accepts(patterns: readonly string[], type: string): boolean {
  const essence = type.replace(/;.*/s, '').trim().toLowerCase();
  return patterns.some(
    (pattern) =>
      pattern === '*/*' || pattern === essence || pattern === `${essence.split('/')[0]}/*`,
  );
}
