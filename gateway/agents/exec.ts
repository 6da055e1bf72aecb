import { TextDecoder } from 'node:util';
import { encodingOf } from '../text/encoding.ts';
import type { Agent, AgentResult, AgentTask } from './agent.ts';
import { ProcessGroup } from './process-group.ts';

/** Runs any program, which reads the message from standard input and prints the reply. */
export class ExecAgent implements Agent {
  readonly accepts = [];
  readonly editsFiles = true;
  readonly #command: string;

  constructor(command: string) {
    this.#command = command;
  }

  async run({ text, folder, signal, emit }: AgentTask): Promise<AgentResult> {
    const group = new ProcessGroup(this.#command, folder);
    group.spareStrays();
    signal.addEventListener('abort', () => group.end());
    let decoder: TextDecoder | undefined;
    let garbled = false;
    const say = (output = ''): void => {
      garbled ||= output.includes('\ufffd') || output.includes('\0');
      emit({ type: 'delta', text: output });
    };
    group.stdout.on('data', (bytes: Buffer) => {
      // A bad byte is replaced, since failing would end a program that is already at work.
      decoder ??= new TextDecoder(encodingOf(bytes));
      say(decoder.decode(bytes, { stream: true }));
    });
    group.stdin.end(text);
    const failure = await group.failure;
    say(decoder?.decode());
    if (garbled) emit({ type: 'notice', text: "Some of the program's output is not UTF-8 text" });
    if (failure) throw new Error(failure);
    return undefined;
  }
}
