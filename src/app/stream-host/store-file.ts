import { v4 as uuid } from 'uuid';
import type { StreamHostPlugin } from './definitions';

/** Each piece crosses the native bridge as one message. */
const PIECE_BYTES = 512 * 1024;

/** Has the host store a file, and resolves to its new attachment id. */
export async function storeFile(host: StreamHostPlugin, file: Blob): Promise<string> {
  const id = uuid();
  for (let offset = 0, last = false; !last; offset += PIECE_BYTES) {
    last = offset + PIECE_BYTES >= file.size;
    const base64 = await base64Of(file.slice(offset, offset + PIECE_BYTES));
    await host.writeAttachment({ id, offset, last, base64 });
  }
  return id;
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
