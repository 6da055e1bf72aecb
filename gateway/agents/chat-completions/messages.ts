import { keepEnds } from '../../text/shorten.ts';
import type { Turn } from '../agent.ts';
import { contentOf } from './files.ts';

/** How much of each end of a message is sent again, if its length may have failed a request. */
const RESENT_END_CHARS = 2000;
/** An unanswered message is left out once this many requests with it have failed. */
const MAX_FAILURES = 3;

const CAUSES: Record<NonNullable<Turn['unfinished']>, string> = {
  stopped: 'the user stopped it',
  failed: 'an error ended it',
  cut_off: 'it was cut off',
};

/** Builds a request's messages. Strict chat templates need alternating roles and no empty text. */
export async function messagesOf(history: readonly Turn[], latest: Turn): Promise<object[]> {
  const messages: object[] = [];
  for (const turn of turnsToSend(history, latest)) {
    messages.push(await userMessage(turn), assistantMessage(turn));
  }
  return [...messages, await userMessage(latest)];
}

/**
 * A message that has never been answered may be why its requests fail, and would then fail every
 * later one. So after a failure it is shortened and loses its files, and in the end it is dropped.
 */
function turnsToSend(history: readonly Turn[], latest: Turn): Turn[] {
  const kept: Turn[] = [];
  let failures = 0;
  let next = latest;
  for (const turn of history.toReversed()) {
    if (turn.reply || !turn.unfinished || turn.unfinished === 'cut_off') failures = 0;
    else if (turn.unfinished === 'failed') failures++;
    if (failures < MAX_FAILURES && !isRunAgain(turn, next))
      kept.push(failures ? reduced(turn) : turn);
    next = turn;
  }
  return kept.reverse();
}

/** An unanswered turn that was run again adds only a failure note, which a small model may copy. */
function isRunAgain(turn: Turn, next: Turn): boolean {
  const asked = ({ text, files }: Turn): string => JSON.stringify([text, files.map((f) => f.name)]);
  return !turn.reply && asked(turn) === asked(next);
}

function reduced(turn: Turn): Turn {
  const notes = turn.files.map(({ name }) => `[The file ${name} is left out after an error.]`);
  const text = [...notes, keepEnds(turn.text, RESENT_END_CHARS)].join('\n\n');
  return { ...turn, text, files: [] };
}

async function userMessage({ text, files }: Turn): Promise<object> {
  const contents = await Promise.all(files.map(contentOf));
  const prompt = [...contents.map((file) => file.text), text].filter((t) => t?.trim()).join('\n\n');
  const images = contents.flatMap(({ imageUrl: url }) =>
    url ? [{ type: 'image_url', image_url: { url } }] : [],
  );
  if (images.length === 0) {
    return { role: 'user', content: prompt || '[This message is no longer available.]' };
  }
  return { role: 'user', content: prompt ? [{ type: 'text', text: prompt }, ...images] : images };
}

function assistantMessage({ reply, unfinished }: Turn): object {
  const note = unfinished && `[This reply is unfinished: ${CAUSES[unfinished]}.]`;
  const content = [reply, note].filter((text) => text?.trim()).join('\n\n');
  return { role: 'assistant', content: content || '[No reply.]' };
}
