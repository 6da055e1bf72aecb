import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { decodeJson, listOf } from '../../../../src/protocol/lenient.ts';

/** The call that has just ended is looked for in this much of the end of the file. */
const TAIL_BYTES = 2 * 1024 * 1024;
/** Gemini records a call just after it has reported it. */
const PAUSES_MS = [20, 100, 300];

const Projects = z.object({ projects: z.record(z.string(), z.string()) });
const Call = z.object({
  id: z.string(),
  args: z.unknown(),
  result: listOf(
    z.object({ functionResponse: z.object({ response: z.object({ output: z.string() }) }) }),
  ),
});
const Message = z.object({ toolCalls: listOf(Call) });

/** A finished tool call, as Gemini has recorded it. */
export interface RecordedCall {
  readonly args: unknown;
  /** What the model was told. */
  readonly output: string;
}

/** Reads a call from Gemini's own file of the session. Undefined if it is not found there. */
export async function recordedCall(
  folder: string,
  sessionId: string,
  callId: string,
): Promise<RecordedCall | undefined> {
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    const lines = (await tailOf(folder, sessionId).catch(() => '')).split('\n');
    const call = lines
      .filter((line) => line.includes(callId))
      .flatMap((line) => decodeJson(Message, line)?.toolCalls ?? [])
      .findLast(({ id }) => id === callId);
    if (call)
      return { args: call.args, output: call.result[0]?.functionResponse.response.output ?? '' };
  }
  return undefined;
}

async function tailOf(folder: string, sessionId: string): Promise<string> {
  const home = join(process.env['GEMINI_CLI_HOME'] ?? homedir(), '.gemini');
  const project = decodeJson(Projects, await readFile(join(home, 'projects.json'), 'utf8'))
    ?.projects[folder];
  if (!project) return '';
  const chats = join(home, 'tmp', project, 'chats');
  const names = (await readdir(chats)).filter((name) =>
    name.endsWith(`-${sessionId.slice(0, 8)}.jsonl`),
  );
  const tails = names.map(async (name) => {
    const { size } = await stat(join(chats, name));
    return text(createReadStream(join(chats, name), { start: Math.max(0, size - TAIL_BYTES) }));
  });
  return (await Promise.all(tails)).join('\n');
}
