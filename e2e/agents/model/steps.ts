import type { ToolCall } from './dialect.ts';

/** What the model can have an agent do, in no one agent's words. Paths are absolute. */
export interface Actions {
  /** Runs a command, in a way that makes the agent ask first. */
  shell: string;
  /** Starts a command and does not wait for it. */
  background: string;
  read: string;
  /** Looks at a picture. */
  image: string;
  /** Replaces one whole line of a file. */
  edit: { path: string; from: string; to: string };
  /** Writes a todo list whose first item is in progress. */
  todo: string[];
  question: { text: string; options: string[] };
  /** Asks for a plan, in markdown, to be approved. The agent must be in its plan mode. */
  plan: string;
  /** Hands a prompt to a sub-agent. That prompt needs a script of its own. */
  delegate: string;
}

type Action = { [Name in keyof Actions]: Pick<Actions, Name> }[keyof Actions];

/** One step of a script. `wait` holds the reply open, and `call` names a tool outright. */
export type Step = Action | { say: string } | { wait: Promise<unknown> } | { call: ToolCall };

/** The calls by which one agent does each action. It leaves out what the agent cannot do. */
export type Toolbox = {
  readonly [Name in keyof Actions]?: (argument: Actions[Name]) => ToolCall | ToolCall[];
};

/** One reply of the model. The agent asks for the next one when it has run the call. */
export interface Round {
  readonly before: ({ say: string } | { wait: Promise<unknown> })[];
  call?: ToolCall;
}

function callsOf(action: Action, toolbox: Toolbox): ToolCall[] {
  const [name, argument] = Object.entries(action)[0];
  const tool = toolbox[name as keyof Actions];
  if (!tool) throw new Error(`This agent has no tool for the step "${name}".`);
  return [tool(argument as never)].flat();
}

/** Cuts a script into the model's replies. The last has no call, and so ends the turn. */
export function roundsOf(steps: readonly Step[], toolbox: Toolbox): Round[] {
  const rounds: Round[] = [{ before: [] }];
  for (const step of steps) {
    if ('say' in step || 'wait' in step) {
      rounds.at(-1)!.before.push(step);
      continue;
    }
    for (const call of 'call' in step ? [step.call] : callsOf(step, toolbox)) {
      rounds.at(-1)!.call = call;
      rounds.push({ before: [] });
    }
  }
  // Some agents take an empty reply for a fault, and ask again.
  if (!rounds.at(-1)!.before.some((step) => 'say' in step)) {
    rounds.at(-1)!.before.push({ say: 'Done.' });
  }
  return rounds;
}
