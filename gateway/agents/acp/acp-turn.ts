import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import { shown } from '../../../src/protocol/lenient.ts';
import type { StoredFile } from '../../store/attachments.ts';
import { MODEL_IMAGE_TYPES } from '../../store/media-type.ts';
import type { AgentTask, ToolEvent } from '../agent.ts';
import { approvalOf, type ToolCall } from './approval.ts';
import { isRecord } from './tool-arguments.ts';

const STATUSES = {
  pending: 'running',
  in_progress: 'running',
  completed: 'done',
  failed: 'failed',
} as const;

const OPTION_KINDS = {
  allow_once: 'allow',
  allow_always: 'allow_always',
  reject_once: 'deny',
  reject_always: 'deny',
} as const;

/** Translates one prompt turn between ACP and the task's events. */
export class AcpTurn {
  /** Set once the agent has answered the prompt. Later permission requests are cancelled. */
  answered = false;
  readonly #task: AgentTask;
  /** What is known of each tool call: a permission request may name one by its id alone. */
  readonly #calls = new Map<string, ToolCall>();

  constructor(task: AgentTask) {
    this.#task = task;
  }

  /** Builds the prompt. Every agent takes a link to a file, but only some take images inline. */
  async prompt(takesImages: boolean): Promise<acp.ContentBlock[]> {
    const block = async ({ name, type, path, size }: StoredFile): Promise<acp.ContentBlock> =>
      takesImages && size > 0 && MODEL_IMAGE_TYPES.includes(type)
        ? { type: 'image', mimeType: type, data: await readFile(path, 'base64') }
        : { type: 'resource_link', uri: pathToFileURL(path).href, name, mimeType: type, size };
    const { text, files } = this.#task;
    return [
      ...(text ? [{ type: 'text' as const, text }] : []),
      ...(await Promise.all(files.map(block))),
    ];
  }

  update(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#task.emit({ type: 'delta', text: textOf(update.content) });
      case 'agent_thought_chunk':
        return this.#task.emit({ type: 'thinking', text: textOf(update.content) });
      case 'tool_call':
        return this.#task.emit(this.#tool({ status: 'pending', ...update }));
      case 'tool_call_update':
        return this.#task.emit(this.#tool(update));
      case 'plan': {
        const items = update.entries.map(({ content, status }) => ({ text: content, status }));
        return this.#task.emit({ type: 'plan', items });
      }
    }
  }

  async askPermission({
    toolCall,
    options,
  }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionOutcome> {
    if (this.answered) return { outcome: 'cancelled' };
    const { diff, tool_id } = this.#tool(toolCall);
    const call = this.#calls.get(tool_id) ?? {};
    if (diff) this.#task.emit({ type: 'tool', tool_id, title: call.title, diff });
    const answer = await this.#task.ask({
      ...approvalOf(call, this.#task.folder),
      tool_id,
      options: options.map(({ optionId, name, kind }) => ({
        id: optionId,
        label: name,
        kind: OPTION_KINDS[kind],
      })),
    });
    return answer && 'optionId' in answer
      ? { outcome: 'selected', optionId: answer.optionId }
      : { outcome: 'cancelled' };
  }

  #tool(call: acp.ToolCallUpdate): ToolEvent {
    const content = call.content ?? [];
    const texts = content.flatMap((item) => (item.type === 'content' ? textOf(item.content) : []));
    const diff = content.flatMap((item) =>
      item.type === 'diff'
        ? { path: item.path, old_text: item.oldText ?? undefined, new_text: item.newText }
        : [],
    );
    const title = call.title ?? undefined;
    const input = shown.parse(call.rawInput)?.replace(/^\{\}$/, '') || undefined;
    const known = this.#calls.get(call.toolCallId) ?? {};
    const over = call.status === 'completed' || call.status === 'failed';
    this.#calls.set(call.toolCallId, {
      title: title ?? known.title,
      // Arguments and diffs can hold whole files, so they are forgotten when the call ends.
      ...(!over && {
        kind: call.kind ?? known.kind,
        rawInput: merged(known.rawInput, call.rawInput),
        diff: diff.length ? diff : known.diff,
        texts: call.content ? texts : known.texts,
        paths: call.locations?.map(({ path }) => path) ?? known.paths,
      }),
    });
    return {
      type: 'tool',
      tool_id: call.toolCallId,
      title,
      status: call.status ? STATUSES[call.status] : undefined,
      kind: call.kind ?? undefined,
      input,
      output: texts.length ? texts.join('\n') : shown.parse(call.rawOutput),
      diff: diff.length ? diff : undefined,
    };
  }
}

/** A later update may repeat only some of the arguments. */
function merged(earlier: unknown, later: unknown): unknown {
  return isRecord(earlier) && isRecord(later) ? { ...earlier, ...later } : (later ?? earlier);
}

function textOf(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[${block.type}]`;
}
