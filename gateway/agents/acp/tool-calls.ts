import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient, shown } from '../../../src/protocol/lenient.ts';
import type { FileInfo } from '../../../src/protocol/task-events.ts';
import { keepEnds } from '../../text/shorten.ts';
import type { ToolEvent } from '../agent.ts';
import type { ToolCall } from './approval.ts';
import { isRecord } from './tool-arguments.ts';
import { imagesAt, imagesIn, type Image } from './tool-images.ts';
import { textOf } from './updates.ts';

/** Of a terminal's output, this much is kept at each end. It is more than a phone is sent. */
const TERMINAL_END_CHARS = 32 * 1024;
const LOCATIONS = 20;
const PATH_CHARS = 1024;

const STATUSES = {
  pending: 'running',
  in_progress: 'running',
  completed: 'done',
  failed: 'failed',
} as const;

/** The terminal extension, which the gateway asks every agent for. Dialects restate theirs in it. */
const TerminalMeta = z.catch(
  z.object({
    terminal_output_delta: lenient(z.object({ data: z.string() })),
    terminal_exit: lenient(z.object({ exit_code: z.number() })),
  }),
  {},
);

interface CallState extends ToolCall {
  readonly status?: acp.ToolCallStatus;
  readonly terminal?: string;
}

const isOver = (status?: acp.ToolCallStatus | null): boolean =>
  status === 'completed' || status === 'failed';

/** A session's tool calls. An update, or a request for permission, may name one by its id alone. */
export class ToolCalls {
  readonly folder: string;
  readonly #keepImage: (image: Image) => FileInfo | undefined;
  readonly #calls = new Map<string, CallState>();

  constructor(folder: string, keepImage: (image: Image) => FileInfo | undefined) {
    this.folder = folder;
    this.#keepImage = keepImage;
  }

  /** Whether a command is still running. Codex leaves one so when it goes on in the background. */
  get hasRunningCommand(): boolean {
    return [...this.#calls.values()].some(
      ({ kind, status }) => kind === 'execute' && status === 'in_progress',
    );
  }

  get(id: string): ToolCall {
    return this.#calls.get(id) ?? {};
  }

  isOpen(id: string): boolean {
    const status = this.#calls.get(id)?.status;
    return status !== undefined && !isOver(status);
  }

  /** Gives up on a call whose turn was stopped, since its end may never be reported. */
  abandon(id: string): void {
    this.#calls.set(id, { title: this.get(id).title, status: 'failed' });
  }

  /** Takes in an update, and returns what it changes. */
  update(call: acp.ToolCallUpdate): ToolEvent {
    const known = this.#calls.get(call.toolCallId) ?? {};
    const content = call.content ?? [];
    const blocks = content.flatMap((item) => (item.type === 'content' ? item.content : []));
    const texts = blocks.filter(({ type }) => type !== 'image').map(textOf);
    const diff = content.flatMap((item) =>
      item.type === 'diff'
        ? { path: item.path, old_text: item.oldText ?? undefined, new_text: item.newText }
        : [],
    );
    const { terminal_output_delta: delta, terminal_exit: exit } = TerminalMeta.parse(call._meta);
    const state: CallState = {
      title: call.title ?? known.title,
      status: call.status ?? known.status,
      kind: call.kind ?? known.kind,
      rawInput: merged(known.rawInput, call.rawInput),
      diff: diff.length ? diff : known.diff,
      texts: call.content ? texts : known.texts,
      paths: call.locations?.map(({ path }) => path) ?? known.paths,
      terminal: delta
        ? keepEnds((known.terminal ?? '') + delta.data, TERMINAL_END_CHARS)
        : known.terminal,
    };
    // Arguments, diffs and output can hold whole files, so they are forgotten when the call ends.
    const { title, kind, status } = state;
    this.#calls.set(call.toolCallId, isOver(status) ? { title, kind, status } : state);

    const images = this.#imagesOf(call, blocks, state);
    const rawOutput = images.length ? undefined : shown.parse(call.rawOutput);
    const written = texts.length ? texts.join('\n') : rawOutput;
    // What a background command prints after its call has ended would replace all that came before.
    const terminal =
      (delta || isOver(call.status)) && !isOver(known.status) ? state.terminal : undefined;
    const replayed = delta && isOver(known.status) && exit ? delta.data : undefined;
    return {
      type: 'tool',
      tool_id: call.toolCallId,
      title: call.title ?? undefined,
      status: call.status ? STATUSES[call.status] : undefined,
      kind: call.kind ?? undefined,
      input: inputOf(call.rawInput),
      output: terminal || replayed || (state.terminal ? undefined : written),
      diff: diff.length ? diff : undefined,
      locations: locationsOf(call),
      exit_code: exit?.exit_code,
      images: images.length ? images : undefined,
    };
  }

  #imagesOf(call: acp.ToolCallUpdate, blocks: acp.ContentBlock[], state: CallState): FileInfo[] {
    const sent = imagesIn(blocks);
    const hasRead = sent.length === 0 && call.status === 'completed' && state.kind === 'read';
    const images = hasRead ? imagesAt(state.paths ?? [], this.folder) : sent;
    return images.flatMap((image) => this.#keepImage(image) ?? []);
  }
}

function locationsOf({ locations }: acp.ToolCallUpdate): ToolEvent['locations'] {
  const usable = locations?.filter(({ path }) => path.length <= PATH_CHARS).slice(0, LOCATIONS);
  return usable?.length
    ? usable.map(({ path, line }) => ({ path, line: line || undefined }))
    : undefined;
}

function inputOf(rawInput: unknown): string | undefined {
  return shown.parse(rawInput)?.replace(/^\{\}$/, '') || undefined;
}

/** A later update may repeat only some of the arguments. */
function merged(earlier: unknown, later: unknown): unknown {
  return isRecord(earlier) && isRecord(later) ? { ...earlier, ...later } : (later ?? earlier);
}
