import type { Hunk } from '../../../protocol/task-events';
import type { KeptFile } from '../kept-reads';

/** A larger text can only be saved, and a longer line is cut. */
const MOST = { bytes: 2 * 1024 * 1024, lineChars: 10_000 };
/** SVG is left out, because it can hold scripts. It is shown as text. */
const PICTURE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;

/** A file as the viewer shows it. */
export type FileContent = KeptFile &
  (
    | { readonly kind: 'picture' | 'binary' | 'too_large' }
    | { readonly kind: 'text'; readonly text: string }
  );

export async function contentOf(path: string, file: KeptFile): Promise<FileContent> {
  if (PICTURE.test(path)) return { ...file, kind: 'picture' };
  if (file.content.size > MOST.bytes) return { ...file, kind: 'too_large' };
  const text = await file.content.text();
  return text.includes('\0') ? { ...file, kind: 'binary' } : { ...file, kind: 'text', text };
}

/** A whole text as one hunk in which nothing has changed. */
export function hunkOfText(path: string, text: string): Hunk {
  const lines = text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line) =>
      line.length > MOST.lineChars ? ` ${line.slice(0, MOST.lineChars)}…` : ` ${line}`,
    );
  return { path, old_start: 1, new_start: 1, lines };
}
