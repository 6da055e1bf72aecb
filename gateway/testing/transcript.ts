import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** One JSON-RPC message between the gateway and a real agent. */
export interface Line {
  readonly from: 'client' | 'agent';
  readonly message: any;
}

export const TRANSCRIPTS = join(import.meta.dirname, 'transcripts');
/** What stands for the agent's folder in a transcript. */
export const FOLDER = '/project';
/** The gateway asks these whenever it likes, so they have no place in the order of a transcript. */
export const UNORDERED = ['session/list', 'qwen/status/session/tasks', 'session/close'];

/** Plays an agent's side of a transcript, and checks the gateway's side against it. */
export class TranscriptPlayer {
  /** The time that the list of sessions gives. A test changes it for a turn at the desk. */
  updatedAt = '2026-01-01T00:00:00Z';
  /** The title that the list of sessions gives. */
  title?: string;
  readonly #lines: Line[];
  readonly #heard: any[] = [];
  readonly #events = new EventEmitter();
  /** The gateway's id for each request, by the recorded one. */
  readonly #ids = new Map<number, number>();
  #socket?: Socket;

  constructor(name: string, folder: string) {
    const text = readFileSync(join(TRANSCRIPTS, `${name}.jsonl`), 'utf8').replaceAll(
      FOLDER,
      folder,
    );
    this.#lines = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  get sessionId(): string {
    return this.#lines.find(({ message }) => message.result?.sessionId)!.message.result.sessionId;
  }

  /** Takes over from the process before it. */
  connect(socket: Socket): void {
    this.#socket = socket.setNoDelay();
    createInterface(socket)
      .on('error', () => undefined)
      .on('line', (line) => {
        const message = JSON.parse(line);
        if (UNORDERED.includes(message.method)) this.#answerUnordered(message);
        else this.#heard.push(message);
        this.#events.emit('heard');
      });
  }

  async play(): Promise<void> {
    for (const [at, { from, message }] of this.#lines.entries()) {
      if (from === 'client') {
        await this.#expect(message);
      } else if (message.method) {
        this.#send(message);
      } else {
        this.#send({ ...message, id: this.#ids.get(message.id) });
        // What follows the end of a turn came later, so it must not pass for the turn's last words.
        if (message.result?.stopReason && this.#lines[at + 1]?.from === 'agent')
          await once(this.#events, 'heard');
      }
    }
  }

  async #expect({ id, method, params, result, error }: any): Promise<void> {
    const matches = (heard: any) => heard.method === method && (method || heard.id === id);
    while (!this.#heard.some(matches)) await once(this.#events, 'heard');
    const [heard] = this.#heard.splice(this.#heard.findIndex(matches), 1);
    if (method) this.#ids.set(id, heard.id);
    assert.partialDeepStrictEqual(heard, method ? { params } : error ? { error } : { result });
  }

  #answerUnordered({ id, params }: any): void {
    const { sessionId } = this;
    this.#send({
      id,
      result: {
        sessions: [{ sessionId, cwd: params.cwd, updatedAt: this.updatedAt, title: this.title }],
      },
    });
  }

  #send(message: object): void {
    this.#socket!.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
