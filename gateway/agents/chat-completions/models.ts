import type { IncomingMessage } from 'node:http';
import * as z from 'zod/mini';
import type { Setting } from '../../../src/protocol/agent-options.ts';
import { decodeJson, listOf } from '../../../src/protocol/lenient.ts';
import { textPiecesOf } from './events.ts';

const MAX_BODY_CHARS = 8 * 1024 * 1024;
const MAX_MODELS = 1000;

const ModelList = z.object({
  data: listOf(z.object({ id: z.string().check(z.minLength(1), z.maxLength(200)) })),
});

/** The models that an answer to `GET /models` names. Any other answer names none. */
export async function modelsIn(response: IncomingMessage): Promise<string[]> {
  let body = '';
  for await (const piece of textPiecesOf(response)) {
    if ((body += piece).length > MAX_BODY_CHARS) return [];
  }
  return decodeJson(ModelList, body)?.data.map(({ id }) => id) ?? [];
}

/** The choice of a model. The `configured` one comes first, whether or not it is listed. */
export function modelSetting(configured: string, listed: readonly string[]): Setting {
  const ids = [...new Set([configured, ...listed.toSorted()])].slice(0, MAX_MODELS);
  const options = ids.map((id) => ({ id, label: id }));
  return { id: 'model', name: 'Model', category: 'model', value: configured, options };
}
