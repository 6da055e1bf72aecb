import { readFileSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { LIMITS } from '../../../src/protocol/task-api.ts';

const TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
]);

export interface Image {
  readonly bytes: Buffer;
  readonly type: string;
}

export function imagesIn(blocks: readonly acp.ContentBlock[]): Image[] {
  return blocks.flatMap((block) =>
    block.type === 'image'
      ? { bytes: Buffer.from(block.data, 'base64'), type: block.mimeType }
      : [],
  );
}

/** The images among the files that a tool has read. Three of five agents send only their paths. */
export function imagesAt(paths: readonly string[], folder: string): Image[] {
  return paths.flatMap((path) => {
    const type = TYPES.get(extname(path).toLowerCase());
    if (!type) return [];
    try {
      const file = resolve(folder, path);
      const stats = statSync(file);
      const fits = stats.isFile() && stats.size <= LIMITS.attachmentBytes;
      return fits ? { bytes: readFileSync(file), type } : [];
    } catch {
      return [];
    }
  });
}
