import type { TaskEvent, Tool } from '../../../protocol/task-events';
import type { Message } from '../../storage/records';
import type { AskPart, NoticePart, ReplyPart, TextPart, ToolPart } from '../../storage/reply-part';
import { askOf, askPartOf, closedAsk, closingOf, type AskClosing } from './asks';

type Parts = readonly ReplyPart[];

/** What changes a reply. Both protocols are decoded into these. */
export type ReplyEvent =
  | Extract<TaskEvent, { type: 'delta' | 'thinking' | 'tool' | 'plan' | 'notice' }>
  | { readonly type: 'asked'; readonly ask: AskPart }
  | ({ readonly type: 'closed' } & AskClosing);

/** Ends a reply that stops short of what the agent meant to say. */
export const CUT_OFF: NoticePart = { kind: 'notice', code: 'cut_off', text: '' };

export function isCutOff(part: ReplyPart): boolean {
  return part.kind === 'notice' && part.code === CUT_OFF.code;
}

/** The reply after one more event. */
export function foldReply(parts: Parts, event: ReplyEvent): Parts {
  switch (event.type) {
    case 'delta':
      return appendText(parts, 'text', event.text);
    case 'thinking':
      return appendText(parts, 'thinking', event.text);
    case 'tool': {
      const known = parts.find(
        (part): part is ToolPart => part.kind === 'tool' && part.id === event.tool_id,
      );
      return put(parts, known, toolPartOf(event, known));
    }
    case 'plan':
      return put(
        parts,
        parts.find(({ kind }) => kind === 'plan'),
        { kind: 'plan', items: event.items },
      );
    case 'notice':
      return [...parts, { kind: 'notice', code: event.code, text: event.text }];
    case 'asked':
      return askOf(parts, event.ask.id) ? parts : [...parts, event.ask];
    case 'closed': {
      const ask = askOf(parts, event.askId);
      return ask ? put(parts, ask, closedAsk(ask, event)) : parts;
    }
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
      return event;
    case 'ask':
      return { type: 'asked', ask: askPartOf(event) };
    case 'ask_done':
      return { type: 'closed', ...closingOf(event) };
    default:
      return undefined;
  }
}

/** What the agent said, without its thinking. */
export function textOf(parts: Parts): string {
  return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('');
}

/** Makes `text` the reply's text. If it only adds to what is there, the parts keep their order. */
export function withText(parts: Parts, text: string): Parts {
  const known = textOf(parts);
  return text.startsWith(known)
    ? appendText(parts, 'text', text.slice(known.length))
    : appendText(
        parts.filter(({ kind }) => kind !== 'text'),
        'text',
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
  return parts.length ? parts : appendText([], 'text', text);
}

/** Whether the agent produced anything but thoughts. */
export function hasOutput(parts: Parts): boolean {
  return parts.some((part) =>
    part.kind === 'text'
      ? /\S/.test(part.text)
      : part.kind !== 'thinking' && part.kind !== 'notice',
  );
}

function appendText(parts: Parts, kind: TextPart['kind'], text: string): Parts {
  if (!text) return parts;
  const last = parts.at(-1);
  return last?.kind === kind
    ? parts.with(-1, { kind, text: last.text + text })
    : [...parts, { kind, text }];
}

function put(parts: Parts, old: ReplyPart | undefined, part: ReplyPart): Parts {
  return old ? parts.with(parts.indexOf(old), part) : [...parts, part];
}
