import type { TaskEvent, Tool } from '../../../protocol/task-events';
import type { Message } from '../../storage/records';
import type {
  AskPart,
  ChangesPart,
  NoticePart,
  ReplyPart,
  ToolPart,
} from '../../storage/reply-part';
import { askPartOf, closedAsk, closingOf, type AskClosing } from './asks';

type Parts = readonly ReplyPart[];

/** What changes a reply. Both protocols are decoded into these. */
export type ReplyEvent =
  | Extract<
      TaskEvent,
      { type: 'delta' | 'thinking' | 'tool' | 'plan' | 'notice' | 'steer' | 'changes' }
    >
  | { readonly type: 'asked'; readonly ask: AskPart }
  | ({ readonly type: 'closed' } & AskClosing);

/** Ends a reply that stops short of what the agent meant to say. */
export const CUT_OFF: NoticePart = { kind: 'notice', code: 'cut_off', text: '' };

export function isCutOff(part: ReplyPart): boolean {
  return part.kind === 'notice' && part.code === CUT_OFF.code;
}

/** The reply after one more event. */
export function foldReply(parts: Parts, event: ReplyEvent): Parts {
  const key = keyOfEvent(event);
  const at = key ? parts.findIndex((part) => keyOfPart(part) === key) : placeOfText(parts, event);
  const part = partAfter(event, parts[at]);
  if (!part) return parts;
  return at < 0 ? [...parts, part] : parts.with(at, part);
}

/**
 * The reply that a task's events make, its last event included. This takes linear time, where
 * `foldReply` would search and copy the parts for each event.
 */
export function replyOf(events: readonly TaskEvent[]): Parts {
  const parts: ReplyPart[] = [];
  const places = new Map<string, number>();
  for (const event of events.flatMap((each) => replyEventOf(each) ?? [])) {
    const key = keyOfEvent(event);
    const known = key ? (places.get(key) ?? -1) : placeOfText(parts, event);
    const part = partAfter(event, parts[known]);
    if (!part) continue;
    const at = known < 0 ? parts.length : known;
    parts[at] = part;
    if (key) places.set(key, at);
  }
  const last = events.at(-1);
  return last?.type === 'end' || last?.type === 'error' ? endedReply(parts, last) : parts;
}

/** The reply after its task's last event. */
export function endedReply(
  parts: Parts,
  event: Extract<TaskEvent, { type: 'end' | 'error' }>,
): Parts {
  const { text } = event;
  // After a failure, the server's text may only add to what the user has seen.
  if (event.type === 'error')
    return text?.startsWith(textOf(parts)) ? withText(parts, text) : parts;
  const whole = text === undefined ? parts : withText(parts, text);
  return event.cut_off ? [...whole, CUT_OFF] : whole;
}

/** Names the part that an event is about, wherever in the reply that is. Text and notices have none. */
function keyOfEvent(event: ReplyEvent): string | undefined {
  switch (event.type) {
    case 'tool':
      return `tool:${event.tool_id}`;
    case 'plan':
    case 'changes':
      return event.type;
    case 'asked':
      return `ask:${event.ask.id}`;
    case 'closed':
      return `ask:${event.askId}`;
    case 'steer':
      return `steer:${event.request_id}`;
    default:
      return undefined;
  }
}

function keyOfPart(part: ReplyPart): string {
  return 'id' in part ? `${part.kind}:${part.id}` : part.kind;
}

/** The index of the last part if the event continues its text, and otherwise -1. */
function placeOfText(parts: Parts, { type }: ReplyEvent): number {
  const kind = parts.at(-1)?.kind;
  const continues = type === 'delta' ? kind === 'text' : type === 'thinking' && kind === type;
  return continues ? parts.length - 1 : -1;
}

/** What an event makes of the part that it is about. Undefined if it changes nothing. */
function partAfter(event: ReplyEvent, known?: ReplyPart): ReplyPart | undefined {
  switch (event.type) {
    case 'delta':
    case 'thinking': {
      const kind = event.type === 'delta' ? 'text' : 'thinking';
      const before = known?.kind === kind ? known.text : '';
      return event.text ? { kind, text: before + event.text } : undefined;
    }
    case 'tool':
      return toolPartOf(event, known?.kind === 'tool' ? known : undefined);
    case 'plan':
      return { kind: 'plan', items: event.items };
    case 'notice':
      return { kind: 'notice', code: event.code, text: event.text };
    case 'steer':
      return { kind: 'steer', id: event.request_id, text: event.text };
    case 'changes':
      return { kind: 'changes', summary: event.summary, files: event.files };
    case 'asked':
      return known ? undefined : event.ask;
    case 'closed':
      return known?.kind === 'ask' ? closedAsk(known, event) : undefined;
  }
}

/** A tool after an update. A field that the update lacks is kept, unless the body has been left out. */
export function toolPartOf(event: Tool, known?: ToolPart): ToolPart {
  const body = event.more ? undefined : known;
  return {
    kind: 'tool',
    id: event.tool_id,
    title: event.title ?? known?.title ?? '',
    status: event.status ?? known?.status ?? 'running',
    category: event.kind ?? known?.category,
    input: event.input ?? body?.input,
    output: event.output ?? body?.output,
    diff: event.diff ?? body?.diff,
    locations: event.locations ?? body?.locations,
    truncated: event.truncated ?? known?.truncated,
    exitCode: event.exit_code ?? known?.exitCode,
    images: event.images ?? known?.images,
    more: event.more,
    diffSummary: event.diff_summary,
    outputTail: event.output_tail,
  };
}

/** A task-protocol event as a change to the reply, if it is one. */
export function replyEventOf(event: TaskEvent): ReplyEvent | undefined {
  switch (event.type) {
    case 'delta':
    case 'thinking':
    case 'tool':
    case 'plan':
    case 'notice':
    case 'steer':
    case 'changes':
      return event;
    case 'ask':
      return { type: 'asked', ask: askPartOf(event) };
    case 'ask_done':
      return { type: 'closed', ...closingOf(event) };
    default:
      return undefined;
  }
}

export function changesIn(parts: Parts): ChangesPart | undefined {
  return parts.findLast((part) => part.kind === 'changes');
}

/** What the agent said, without its thinking. */
export function textOf(parts: Parts): string {
  return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('');
}

/** Makes `text` the reply's text. If it only adds to what is there, the parts keep their order. */
export function withText(parts: Parts, text: string): Parts {
  const known = textOf(parts);
  return text.startsWith(known)
    ? appendText(parts, text.slice(known.length))
    : appendText(
        parts.filter(({ kind }) => kind !== 'text'),
        text,
      );
}

/** The parts of a task that has ended: nothing in them runs or waits any more. */
export function atRest(parts: Parts): Parts {
  return parts.map((part) => {
    if (part.kind === 'tool' && part.status === 'running') return { ...part, status: 'unfinished' };
    return part.kind === 'ask' ? { ...part, status: 'closed' } : part;
  });
}

/** A reply's parts as a message keeps them: not at all, if they only repeat its text. */
export function storedParts(parts: Parts): Parts {
  return parts.every(({ kind }) => kind === 'text') ? [] : atRest(parts);
}

/** A stored reply's parts. */
export function partsOf({ parts, text }: Message): Parts {
  return parts.length ? parts : appendText([], text);
}

/** Whether the agent produced anything but thoughts. */
export function hasOutput(parts: Parts): boolean {
  return parts.some((part) =>
    part.kind === 'text'
      ? /\S/.test(part.text)
      : !['thinking', 'notice', 'steer', 'changes'].includes(part.kind),
  );
}

function appendText(parts: Parts, text: string): Parts {
  return foldReply(parts, { type: 'delta', text });
}
