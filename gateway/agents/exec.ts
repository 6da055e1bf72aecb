import type { Agent, AgentResult, AgentTask } from './agent.ts';
import { ProcessGroup } from './process-group.ts';

/** Any program: the message on its standard input, the reply from its standard output. */
export class ExecAgent implements Agent {
  readonly accepts = [];
  readonly #command: string;

  constructor(command: string) {
    this.#command = command;
  }

  async run({ text, folder, signal, emit }: AgentTask): Promise<AgentResult> {
    const group = new ProcessGroup(this.#command, folder);
    signal.addEventListener('abort', () => group.end());
    group.stdout.setEncoding('utf8').on('data', (text: string) => emit({ type: 'delta', text }));
    group.stdin.end(text);
    const failure = await group.failure;
    if (failure) throw new Error(failure);
    return undefined;
  }
}
