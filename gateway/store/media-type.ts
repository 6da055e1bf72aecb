import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

/** The images that models take. */
export const MODEL_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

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
  const head = (await buffer(createReadStream(path, { end: 11 }))).toString('latin1');
  for (const [type, signature] of SIGNATURES) if (signature.test(head)) return type;
  return MODEL_IMAGE_TYPES.includes(declared) ? 'application/octet-stream' : declared;
}
