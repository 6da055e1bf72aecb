import type { Readable } from 'node:stream';
import type { EventSourceMessage } from 'eventsource-parser';
import { decodeJson } from '../../../src/protocol/lenient.ts';
import type { AgentResult, AgentTask, CutOff } from '../agent.ts';
import { Chunk, type Message } from './chunk.ts';
import { serverError, type ModelSettings } from './errors.ts';
import { eventsOf, PLAIN_BODY } from './events.ts';
import { ThinkTagSplitter } from './think-tags.ts';

/** Proxies pass on their providers' own words for `finish_reason`, so these are patterns. */
const CUT_OFFS: [RegExp, CutOff][] = [
  [/length|max_.*tokens|context/i, 'max_tokens'],
  [/filter|safety|sensitive|recitation|prohibited|blocklist|guardrail|refusal/i, 'content_filter'],
];
const BROKEN_OFF = /error|abort|cancel|insufficient|repetition|malformed/i;

/** Reads an answer with status 200, and emits the model's text and thinking as they arrive. */
export class ReplyReader {
  readonly #emit: AgentTask['emit'];
  readonly #settings: ModelSettings;
  readonly #splitter: ThinkTagSplitter;
  readonly #tools = new Set<string>();
  #hasDelta = false;
  #hasText = false;
  #finished = false;
  #damaged = false;
  #cutOff?: CutOff;
  #usage?: Record<string, unknown>;

  constructor(emit: AgentTask['emit'], settings: ModelSettings) {
    this.#emit = emit;
    this.#settings = settings;
    this.#splitter = new ThinkTagSplitter((type, text) => {
      this.#hasText ||= type === 'delta' && text.trim() !== '';
      emit({ type, text });
    });
  }

  async read(body: Readable): Promise<AgentResult> {
    try {
      for await (const event of eventsOf(body)) {
        if (event.data.trim() === '[DONE]') {
          this.#finished = true;
          break;
        }
        this.#readEvent(event);
      }
    } finally {
      this.#splitter.flush();
    }
    if (!this.#finished) {
      throw new Error('The model server closed the connection before the reply ended');
    }
    if (this.#damaged) throw new Error('Part of what the model server sent cannot be read');
    if (this.#tools.size > 0) {
      const text = `The model tried to use a tool (${[...this.#tools].join(', ')}), but it has none here`;
      if (!this.#hasText) throw new Error(text);
      this.#emit({ type: 'notice', text });
    }
    return { usage: this.#usage, cutOff: this.#cutOff };
  }

  #readEvent({ event, data }: EventSourceMessage): void {
    const chunk = decodeJson(Chunk, data);
    const choice = chunk?.choices?.[0];
    if (!chunk && event !== 'error' && data.startsWith('{')) {
      this.#damaged = true;
      return;
    }
    const isErrorList = /^\[\s*\{/.test(data);
    if (event === 'error' || isErrorList || (event === PLAIN_BODY && !choice)) {
      throw serverError(200, data, this.#settings);
    }
    if (!chunk) return;
    this.#usage = chunk.usage ?? this.#usage;

    const { delta, message, finish_reason: reason, error } = choice ?? {};
    // Some servers follow their deltas with the whole message again.
    const whole = this.#hasDelta ? undefined : message;
    this.#emitMessage((event === PLAIN_BODY ? (whole ?? delta) : (delta ?? whole)) ?? {});
    this.#hasDelta ||= delta !== undefined;
    this.#finished ||= Boolean(reason) || event === PLAIN_BODY;

    const failure = chunk.error || error || (!choice && (chunk.detail || chunk.message));
    if (failure) throw serverError(200, failure, this.#settings);
    if (reason && BROKEN_OFF.test(reason)) {
      throw new Error(`The model server ended the reply before it was finished (${reason})`);
    }
    this.#cutOff ??= CUT_OFFS.find(([pattern]) => pattern.test(reason ?? ''))?.[1];
  }

  #emitMessage({ content = [], refusal, tool_calls = [], ...message }: Message): void {
    // Some servers send the same thinking under two of these names.
    const thinking = message.reasoning_content || message.reasoning || message.reasoning_details;
    for (const part of [{ thinking }, ...content, { refusal }]) {
      this.#emit({ type: 'thinking', text: part.thinking ?? '' });
      this.#splitter.push(part.text ?? part.refusal ?? '');
    }
    for (const call of tool_calls) if (call.function?.name) this.#tools.add(call.function.name);
  }
}
