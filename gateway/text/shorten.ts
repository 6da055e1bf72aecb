const LEFT_OUT = '\n[… part left out …]\n';

/** A long text's first and last `chars`. It can be applied again as the text grows. */
export function bothEndsOf(text: string, chars: number): string {
  if (text.length <= 2 * chars + LEFT_OUT.length) return text;
  return (text.slice(0, chars) + LEFT_OUT + text.slice(-chars)).toWellFormed();
}
