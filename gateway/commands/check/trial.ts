import { randomBytes, randomUUID } from 'node:crypto';
import type { SortedEvent } from '../../../src/protocol/sse.ts';
import type { AgentInfo, Feature, MessageBody } from '../../../src/protocol/task-api.ts';
import { isTerminal, type Ask } from '../../../src/protocol/task-events.ts';
import { expect } from './probe.ts';
import { Remote, type Call, type Route } from './remote.ts';
import { decode, Stream } from './stream.ts';

const TASK_TIMEOUT_MS = 180_000;

/** The server to test, and how. */
export interface Target {
  readonly base: string;
  readonly token: string;
  /** The pairing code that the token was got with, if it was. */
  readonly usedCode?: string;
  readonly agent?: string;
  /** How long a change may take to wake a poll. */
  readonly wakeMs?: number;
  readonly signal?: AbortSignal;
}

/** A message, and the stream that it got. */
export interface Exchange {
  readonly message: MessageBody;
  readonly stream: Stream;
  /** The task's id, ready to go in a path. */
  readonly path: string;
}

/** One run of the check. All its messages are in one conversation, which it removes at the end. */
export class Trial {
  readonly target: Target;
  readonly remote: Remote;
  readonly conversationId = randomUUID();
  /** A word that only this run's messages hold. */
  readonly marker = `check${randomBytes(6).toString('hex')}`;
  features: readonly string[] = [];
  /** The agent that gets the messages, once the server has listed it. */
  agent?: AgentInfo;
  /** The tasks that have completed, in order. */
  readonly completed: Exchange[] = [];
  /** The requests that have not been seen to end. */
  readonly #open = new Set<string>();

  constructor(target: Target) {
    this.target = target;
    this.remote = new Remote(target.base, target.token, target.signal);
  }

  get first(): Exchange {
    const [first] = this.completed;
    expect(first, 'no task has completed');
    return first;
  }

  offers(feature: Feature): boolean {
    return this.features.includes(feature);
  }

  /** A new message. It is harmless, because a faulty server may run one that it should not. */
  message(fields: Partial<MessageBody> = {}): MessageBody {
    return {
      request_id: randomUUID(),
      conversation_id: this.conversationId,
      agent: this.target.agent,
      text: `Reply with the word ok, and use no tools. This is connection test ${this.marker}.`,
      ...fields,
    };
  }

  /** Posts a message, and reads to the task's end. `onAck` runs as soon as the task has an id. */
  async send(
    message: MessageBody,
    { cursor, onAck }: { cursor?: string; onAck?: (taskId: string) => Promise<unknown> } = {},
  ): Promise<Stream> {
    this.#open.add(message.request_id);
    const call = { body: message, headers: resumeAfter(cursor) };
    const stream = await this.#read('POST message', call, onAck);
    this.#open.delete(message.request_id);
    return stream;
  }

  /** Posts a message, and hangs up at its first event. Returns the task's id. */
  async sendAndLeave(message: MessageBody): Promise<string | undefined> {
    this.#open.add(message.request_id);
    const call = { body: message, timeoutMs: TASK_TIMEOUT_MS };
    for await (const { taskId } of this.remote.events('POST message', call)) return taskId;
    return undefined;
  }

  /** Reads a task's events without posting anything. */
  follow(route: Route, cursor?: string): Promise<Stream> {
    return this.#read(route, { headers: resumeAfter(cursor) });
  }

  /** Notes a task that should have completed. */
  keep(message: MessageBody, stream: Stream): void {
    expect(stream.outcome === 'end', `the task failed: ${stream.received.at(-1)?.data}`);
    this.completed.push({ message, stream, path: encodeURIComponent(stream.taskId ?? '') });
  }

  /** Stops whatever may still run, and deletes the conversation. It works after an interrupt too. */
  async cleanUp(): Promise<void> {
    const remote = new Remote(this.target.base, this.target.token);
    const calls = [...(this.offers('cancel') ? this.#open : [])].map((id) =>
      remote.status(`POST requests/${id}/cancel`, { body: {} }),
    );
    if (this.offers('conversations')) {
      calls.push(remote.status(`DELETE conversations/${this.conversationId}`));
    }
    await Promise.allSettled(calls);
  }

  async #read(
    route: Route,
    call: Call,
    onAck?: (taskId: string) => Promise<unknown>,
  ): Promise<Stream> {
    const received: SortedEvent[] = [];
    for await (const event of this.remote.events(route, { ...call, timeoutMs: TASK_TIMEOUT_MS })) {
      received.push(event);
      if (isTerminal(event.type)) return new Stream(received);
      if (event.taskId) await onAck?.(event.taskId);
      const ask = decode(event);
      if (ask?.type === 'ask') await this.#deny(ask, new Stream(received).taskId);
    }
    throw new Error('the stream closed with no `end` or `error`');
  }

  /** The check allows an agent nothing. */
  async #deny({ ask_id, title, options }: Ask, taskId: string | undefined): Promise<void> {
    const denial = options.find(({ kind }) => kind === 'deny');
    expect(denial || !taskId, `the agent asked “${title}”, which cannot be denied`);
    if (!denial || !taskId) return;
    const body = { ask_id, option_id: denial.id };
    await this.remote.status(`POST tasks/${encodeURIComponent(taskId)}/answers`, { body });
  }
}

function resumeAfter(cursor: string | undefined): Record<string, string> {
  return cursor === undefined ? {} : { 'last-event-id': cursor };
}
