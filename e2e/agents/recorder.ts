import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Sandbox } from './sandbox.ts';

/** One JSON-RPC message of a transcript. */
export interface Line {
  readonly from: 'client' | 'agent';
  readonly message: any;
}

/** Answers a request of the agent. Undefined refuses it as an unknown method. */
export type Responder = (method: string, params: any) => object | undefined | Promise<object>;

/** Allows each tool once. */
export const allowOnce: Responder = (method, params) => {
  if (method !== 'session/request_permission') return undefined;
  const { optionId } = params.options.find(({ kind }: any) => kind === 'allow_once');
  return { outcome: { outcome: 'selected', optionId } };
};

/** Speaks raw ACP to a real agent and keeps every message, for a transcript to test against. */
export class Recorder implements AsyncDisposable {
  readonly lines: Line[] = [];
  stderr = '';
  respond: Responder = allowOnce;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<unknown>;
  readonly #waiting = new Map<number, PromiseWithResolvers<any>>();

  constructor({ command, env, folder }: Sandbox) {
    this.#child = spawn('sh', ['-c', `exec ${command}`], { cwd: folder, env, detached: true });
    this.#closed = once(this.#child, 'exit').then(() => {
      for (const { reject } of this.#waiting.values()) reject(new Error(`Exited: ${this.stderr}`));
    });
    this.#child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    createInterface(this.#child.stdout).on('line', (line) => {
      if (line.startsWith('{')) void this.#receive(JSON.parse(line));
      else this.stderr += `${line}\n`;
    });
  }

  /** Resolves with the result, or rejects with the agent's error as the `cause`. */
  request(method: string, params: object): Promise<any> {
    const id = this.#waiting.size;
    const answer = Promise.withResolvers<any>();
    this.#waiting.set(id, answer);
    this.#send({ id, method, params });
    return answer.promise;
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { pid, exitCode, signalCode } = this.#child;
    if (exitCode === null && signalCode === null) process.kill(-pid!, 'SIGKILL');
    await this.#closed;
  }

  #send(fields: object): void {
    const message = { jsonrpc: '2.0', ...fields };
    this.lines.push({ from: 'client', message });
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async #receive(message: any): Promise<void> {
    this.lines.push({ from: 'agent', message });
    const { id, method, params, result, error } = message;
    if (id === undefined) return;
    if (method) {
      const answer = await this.respond(method, params);
      const refusal = { code: -32601, message: 'Method not found' };
      this.#send(answer ? { id, result: answer } : { id, error: refusal });
    } else if (error) {
      this.#waiting.get(id)?.reject(new Error(error.message, { cause: error }));
    } else {
      this.#waiting.get(id)?.resolve(result);
    }
  }
}
