import type { Question } from '../agents/agent.ts';
import { textOfHunks } from '../changes/hunks.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Shortener } from './shortener.ts';

const WARNING =
  'This request is too large to show whole. Part of what it would do is left out below.';
/** Shortening stops here, because options are never cut and may be too large by themselves. */
const MIN_CHARS = 2000;

/** Shortens a question to the limit, and repeats it in `detail` for clients that show only that. */
export function shortenAsk(question: Question): Question {
  const { askBytes } = GATEWAY_LIMITS;
  // How many bytes a character takes depends on the text, so each try is measured.
  for (let chars = askBytes / 2; ; chars = Math.floor(chars * 0.75)) {
    const cut = shortenTo(question, chars);
    if (chars < MIN_CHARS || Buffer.byteLength(JSON.stringify(cut)) <= askBytes) return cut;
  }
}

function shortenTo(question: Question, chars: number): Question {
  const shortener = new Shortener(chars);
  const command = shortener.text(question.command);
  const hunks = question.hunks && shortener.hunks(question.hunks);
  const input = shortener.text(question.input);
  const parts = [command, hunks && textOfHunks(hunks), input, shortener.text(question.detail)];
  const truncated = shortener.truncated || undefined;
  const detail = [truncated && WARNING, ...parts].filter(Boolean).join('\n\n') || undefined;
  return { ...question, command, hunks, input, detail, truncated };
}
