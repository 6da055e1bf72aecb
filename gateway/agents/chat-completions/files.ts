import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { accepts } from '../../../src/protocol/accepts.ts';
import type { StoredFile } from '../../store/attachments.ts';
import { MODEL_IMAGE_TYPES } from '../../store/media-type.ts';
import { decodeText } from '../../text/encoding.ts';

/** The `application/` types of text files. Systems give `octet-stream` to any unknown extension. */
const TEXT_SUBTYPES = `octet-stream json ld+json geo+json x-ndjson jsonl x-ipynb+json xml xhtml+xml
  rss+xml atom+xml gpx+xml yaml x-yaml toml sql x-sql javascript x-javascript typescript x-sh
  x-shellscript x-php x-httpd-php x-perl x-ruby x-python x-tex x-latex x-subrip`;

/** The files that a chat model takes. All but the model's image types are sent as text. */
export const CHAT_FILE_TYPES = [
  ...MODEL_IMAGE_TYPES,
  'image/svg+xml',
  'text/*',
  ...TEXT_SUBTYPES.split(/\s+/).map((subtype) => `application/${subtype}`),
];

/** Why a chat model cannot be given this file, if it cannot. */
export function chatRefusalOf({ name, type, size, path }: StoredFile): string | undefined {
  if (size === 0 && !type.startsWith('text/')) return `${name} is empty`;
  if (MODEL_IMAGE_TYPES.includes(type) || decodeText(readFileSync(path)) !== undefined) {
    return undefined;
  }
  return `${name} is in another encoding, or holds binary data. Save text as UTF-8, and a picture as JPEG or PNG`;
}

/** A file as a model is given it: an image's data URL, or text that names the file. */
export async function contentOf({
  name,
  type,
  path,
}: StoredFile): Promise<{ imageUrl?: string; text?: string }> {
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes) return { text: `[The file ${name} is no longer available.]` };
  if (MODEL_IMAGE_TYPES.includes(type)) {
    return { imageUrl: `data:${type};base64,${bytes.toString('base64')}` };
  }
  // An earlier turn may have gone to an agent that takes any file.
  const text = accepts(CHAT_FILE_TYPES, type) ? decodeText(bytes) : undefined;
  return {
    text: text === undefined ? `[The file ${name} cannot be read.]` : `File ${name}:\n${text}`,
  };
}
