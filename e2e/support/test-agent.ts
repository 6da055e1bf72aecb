import type { PermissionOption, StopReason, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { EventEmitter, once } from 'node:events';

/** A tool call, as a test describes it. */
export interface ToolStep {
  readonly id: string;
  readonly title: string;
  readonly status: 'in_progress' | 'completed' | 'failed';
  readonly output?: string;
}

/** A file that came with a message. */
export interface ReceivedFile {
  readonly type?: string;
  readonly bytes: Buffer;
}

/** What a request for permission holds besides its title. */
export interface AskDetails extends Pick<ToolCallUpdate, 'kind' | 'rawInput' | 'content'> {
  readonly options?: PermissionOption[];
}

/** How a run's output reaches whoever started it. Only ACP carries tools and asks. */
export interface RunWire {
  /** Called before anything else. */
  attach?(run: Run): void;
  say(text: string): void;
  think?(text: string): void;
  tool?(step: ToolStep): void;
  ask?(title: string, details?: AskDetails): Promise<string>;
  finish(reason?: StopReason): void;
  fail(message: string): void;
}

/** One execution of one message. It does only what the test tells it, and nothing once it is over. */
export class Run {
  readonly prompt: string;
  readonly files: readonly ReceivedFile[];
  /** `cancelled` is also what a run sees when its gateway dies. */
  state: 'running' | 'finished' | 'failed' | 'cancelled' = 'running';
  /** Everything that it has said. */
  reply = '';
  readonly #wire: RunWire;

  constructor(prompt: string, files: readonly ReceivedFile[], wire: RunWire) {
    this.prompt = prompt;
    this.files = files;
    this.#wire = wire;
  }

  /** Sends each piece as one delta. */
  say(...pieces: string[]): void {
    if (this.state !== 'running') return;
    for (const piece of pieces) {
      this.reply += piece;
      this.#wire.say(piece);
    }
  }

  think(text: string): void {
    if (this.state === 'running') this.#wire.think!(text);
  }

  tool(step: ToolStep): void {
    if (this.state === 'running') this.#wire.tool!(step);
  }

  /** Asks for permission, by default with "Allow" and "Deny". Resolves to an option's id, or `withdrawn`. */
  ask(title: string, details?: AskDetails): Promise<string> {
    return this.#wire.ask!(title, details);
  }

  /** Ends as a model does when it runs out of tokens. */
  cutOff(): void {
    if (this.#end('finished')) this.#wire.finish('max_tokens');
  }

  /** Says any last pieces, and ends well. */
  finish(...pieces: string[]): void {
    this.say(...pieces);
    if (this.#end('finished')) this.#wire.finish();
  }

  fail(message: string): void {
    if (this.#end('failed')) this.#wire.fail(message);
  }

  /** Records that whoever started the run has called it off. */
  cancel(): void {
    this.#end('cancelled');
  }

  #end(state: Run['state']): boolean {
    if (this.state !== 'running') return false;
    this.state = state;
    return true;
  }
}

/**
 * The agent at the far end of a test. It lives in the test's process, so its log of runs owes
 * nothing to the app or the gateway, and outlasts both.
 */
export class TestAgent extends EventEmitter<{ run: [Run] }> {
  /** Every run, in the order they began. A message that ran twice is here twice. */
  readonly runs: Run[] = [];

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** The text of every run, in order. */
  get prompts(): string[] {
    return this.runs.map(({ prompt }) => prompt);
  }

  /** Starts a run. The servers in front of the agent call this. */
  begin(prompt: string, wire: RunWire, files: readonly ReceivedFile[] = []): Run {
    const run = new Run(prompt, files, wire);
    wire.attach?.(run);
    this.runs.push(run);
    this.emit('run', run);
    return run;
  }

  /** Waits for the first run of this text. */
  async run(prompt: string): Promise<Run> {
    for (;;) {
      const run = this.runs.find((candidate) => candidate.prompt === prompt);
      if (run) return run;
      await once(this, 'run');
    }
  }

  /** From now on, answers each message at once with `Re: ` and its text. */
  echo(): void {
    this.on('run', (run) => run.finish('Re: ', run.prompt));
  }
}
