import type {
  AvailableCommand,
  CreateElicitationResponse,
  ElicitationSchema,
  PermissionOption,
  SessionUpdate,
  StopReason,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { EventEmitter, once } from 'node:events';

/** A tool call, as a test describes it. */
export interface ToolStep {
  readonly id: string;
  readonly title: string;
  readonly status: 'in_progress' | 'completed' | 'failed';
  readonly output?: string;
  readonly exitCode?: number;
  /** A PNG among its results. */
  readonly image?: Buffer;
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

/** An ACP session. It outlasts its runs, so what is said through it between them is unprompted. */
export interface TestSession {
  readonly id: string;
  /** The value of each setting that is in force now. */
  readonly settings: Readonly<Record<string, string>>;
  /** Whether one of the gateway's processes has it open. */
  readonly isOpen: boolean;
  say(text: string): void;
  /** Sends any update, such as `usage_update` or `session_info_update`. */
  update(update: SessionUpdate): void;
  /** Resolves to an option's id, or `withdrawn`. */
  ask(title: string, details?: AskDetails): Promise<string>;
  /** Asks for approval of a plan, with "Allow" and "Deny". */
  askPlan(markdown: string): Promise<string>;
  askForm(message: string, schema: ElicitationSchema): Promise<CreateElicitationResponse>;
  /** Changes a setting of the agent's own accord. */
  change(id: string, value: string): void;
  /** Adds a turn to the stored history, as someone at the agent's own terminal would. */
  addDeskTurn(text: string, reply: string): void;
}

/** How a run's output reaches whoever started it. Only ACP carries tools and asks. */
export interface RunWire {
  readonly session?: TestSession;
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
  /** The settings that were in force when it began. */
  readonly settings: Readonly<Record<string, string>>;
  /** The messages that were handed to it while it ran. */
  readonly steered: string[] = [];
  readonly #wire: RunWire;

  constructor(prompt: string, files: readonly ReceivedFile[], wire: RunWire) {
    this.prompt = prompt;
    this.files = files;
    this.#wire = wire;
    this.settings = { ...wire.session?.settings };
  }

  get session(): TestSession {
    return this.#wire.session!;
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
  /** The values of each setting that it offers over ACP. The id is the category; the first is the default. */
  settings: Record<string, string[]> = {};
  /** The values that it offers, but refuses when they are chosen. */
  refuses: string[] = [];
  commands: AvailableCommand[] = [];
  /** How it answers a message in the middle of a turn. If this is unset at its start, it cannot steer. */
  steering?: 'injected' | 'promptRequired' | 'failed';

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
