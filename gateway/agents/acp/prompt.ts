import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import type { StoredFile } from '../../store/attachments.ts';
import { MODEL_IMAGE_TYPES } from '../../store/media-type.ts';
import type { Turn } from '../agent.ts';

/** Builds a prompt. Every agent takes a link to a file, but only some take images inline. */
export async function promptOf(
  { text, files }: Turn,
  { promptCapabilities }: acp.AgentCapabilities,
): Promise<acp.ContentBlock[]> {
  const block = async ({ name, type, path, size }: StoredFile): Promise<acp.ContentBlock> =>
    promptCapabilities?.image && size > 0 && MODEL_IMAGE_TYPES.includes(type)
      ? { type: 'image', mimeType: type, data: await readFile(path, 'base64') }
      : { type: 'resource_link', uri: pathToFileURL(path).href, name, mimeType: type, size };
  return [
    ...(text ? [{ type: 'text' as const, text }] : []),
    ...(await Promise.all(files.map(block))),
  ];
}
