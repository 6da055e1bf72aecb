import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

/** The images that models take. */
export const MODEL_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

const HEAD_BYTES = 12;

/** The first bytes of those images, and of two document formats that could pass for text. */
const SIGNATURES = new Map([
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['application/pdf', /^%PDF-\d/],
  ['application/rtf', /^\{\\rtf\d/],
]);

/** Corrects a file's declared type by its first bytes, because phones judge by the name alone. */
export async function mediaTypeOf(path: string, declared: string): Promise<string> {
  return mediaTypeOfBytes(await buffer(createReadStream(path, { end: HEAD_BYTES - 1 })), declared);
}

/** The same, for a file that is in memory. */
export function mediaTypeOfBytes(bytes: Buffer, declared: string): string {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  for (const [type, signature] of SIGNATURES) if (signature.test(head)) return type;
  return MODEL_IMAGE_TYPES.includes(declared) ? 'application/octet-stream' : declared;
}
