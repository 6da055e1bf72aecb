import type { Question } from '../agents/agent.ts';
import { textOfHunks } from '../changes/hunks.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Shortener } from './shortener.ts';

const WARNING =
  'This request is too large to show whole. Part of what it would do is left out below.';
/** Ends the search for a size that fits, should the options alone be too large. */
const LEAST_CHARS = 2000;

/** A question as it is sent: whole if it fits the limit, and with all of it in `detail` too. */
export function shortenAsk(question: Question): Question {
  const { askBytes } = GATEWAY_LIMITS;
  // How many bytes a character takes depends on the text, so each try is measured.
  for (let chars = askBytes / 2; ; chars = Math.floor(chars * 0.75)) {
    const cut = shortenTo(question, chars);
    if (chars < LEAST_CHARS || Buffer.byteLength(JSON.stringify(cut)) <= askBytes) return cut;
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
