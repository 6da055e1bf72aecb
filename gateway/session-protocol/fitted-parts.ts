import { Pacer } from '../pacer.ts';
import type { Events } from '../store/events.ts';
import type { Task } from '../store/tasks.ts';
import { keepEnds } from '../text/shorten.ts';
import { sizeOf, withBody, withoutBody } from './tools.ts';
import type { Part } from './transcript.ts';

/** The characters of one reply's parts that are sent whole, from the newest backwards. */
const WHOLE_CHARS = 256 * 1024;
/** The characters of the earlier parts that are sent in brief. Android cannot read a row over 2 MB. */
const BRIEF_CHARS = 512 * 1024;
/** How much of each end of a text is kept in a brief part. */
const END_CHARS = 100;

/**
 * A reply's parts, fitted to what a phone can fetch and store. The text is always whole. The result
 * depends on nothing but the task, because an app takes a changed message for a new reply.
 */
export async function fittedParts(
  events: Events,
  task: Task,
  parts: readonly Part[],
): Promise<Part[]> {
  const pacer = new Pacer();
  const newestFirst: Part[] = [];
  let [wholeRoom, briefRoom] = [WHOLE_CHARS, BRIEF_CHARS];
  let from = parts.length;
  for (const part of parts.toReversed()) {
    if (briefRoom < 0) break;
    const whole = part.type === 'tool' ? withBody(events, task, part, wholeRoom) : part;
    if (part.type === 'delta') {
      newestFirst.push(part);
    } else if (whole && sizeOf(whole) <= wholeRoom) {
      newestFirst.push(whole);
      wholeRoom -= sizeOf(whole);
    } else {
      const brief = briefOf(part);
      newestFirst.push(brief);
      briefRoom -= sizeOf(brief);
    }
    from--;
    await pacer.pause();
  }
  return [...summaryOf(parts.slice(0, from)), ...newestFirst.reverse()];
}

function briefOf(part: Part): Part {
  switch (part.type) {
    case 'tool':
      return withoutBody(part);
    case 'thinking':
      return { ...part, text: keepEnds(part.text, END_CHARS) };
    case 'ask': {
      const { type, ask_id, title, options, free_text } = part;
      return {
        type,
        ask_id,
        title: keepEnds(title, END_CHARS),
        options,
        free_text,
        truncated: true,
      };
    }
    default:
      return part;
  }
}

/** Stands for the parts that have no room: their text, and one card that counts their tools. */
function summaryOf(parts: readonly Part[]): Part[] {
  if (parts.length === 0) return [];
  const text = parts.map((part) => (part.type === 'delta' ? part.text : '')).join('');
  const tools = parts.filter(({ type }) => type === 'tool').length;
  const title = `Earlier steps are left out, with ${tools.toLocaleString('en')} tool calls`;
  return [
    { type: 'delta', text },
    { type: 'tool', tool_id: 'left-out', title, status: 'done' },
  ];
}
