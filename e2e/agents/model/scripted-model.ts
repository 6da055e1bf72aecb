import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen, type Listening } from '../../support/loopback.ts';
import { anthropic } from './anthropic.ts';
import { chatCompletions } from './chat-completions.ts';
import { TOKENS, type Entry, type Send } from './dialect.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';
import { roundsOf, type Round, type Step, type Toolbox } from './steps.ts';

const DIALECTS = [anthropic, responses, gemini, chatCompletions];

/** The model's answer whenever an agent asks it to name a conversation. */
export const TITLE = 'A title from the agent';

/** A request for a turn, as opposed to one for a title or a suggestion. */
export interface ModelRequest {
  /** The prompt whose script answered it. */
  readonly prompt?: string;
  /** The model that it asked for. */
  readonly model: string;
  readonly history: readonly Entry[];
  readonly tools: readonly string[];
  readonly body: any;
}

const saying = (say: string): Round => ({ before: [{ say }] });

/** The answer to a request that an agent makes for its own purposes. */
function sideAnswer({ history, tools, body }: Omit<ModelRequest, 'prompt'>): Round | undefined {
  const last = history.findLast((entry) => entry.kind === 'user');
  const asked = last?.kind === 'user' ? last.text : '';
  if (asked.includes('SUGGESTION MODE')) return saying(' ');
  const wantsJson = asked.includes('your title here') || body.output_config?.format;
  if (wantsJson) return saying(JSON.stringify({ title: TITLE }));
  return tools.length === 0 ? saying(TITLE) : undefined;
}

/**
 * A model that follows scripts, in four APIs. It finds its place from the history in each request,
 * so it is not confused by a retry, a restart, or a second program in the same session.
 */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  readonly #scripts = new Map<string, Round[]>();
  readonly #toolbox: Toolbox;

  constructor(toolbox: Toolbox) {
    this.#toolbox = toolbox;
  }

  listen(): Promise<Listening> {
    return listen(
      createServer((request, response) => {
        this.#answer(request, response).catch((error) => response.destroy(error));
      }),
    );
  }

  /** Sets what follows a user's message that contains `prompt`, and returns that prompt. */
  script(prompt: string, ...steps: Step[]): string {
    this.#scripts.set(prompt, roundsOf(steps, this.#toolbox));
    return prompt;
  }

  /** The scripted prompts in the latest request, in order: the conversation as the agent has it. */
  promptsRemembered(): string[] {
    return (this.requests.at(-1)?.history ?? []).flatMap((entry) => this.#promptsIn(entry));
  }

  /** What the agent told the model of its latest tool call. */
  lastResult(): string | undefined {
    const result = this.requests.at(-1)?.history.findLast(({ kind }) => kind === 'result');
    return result?.kind === 'result' ? result.text : undefined;
  }

  #promptsIn(entry: Entry): string[] {
    if (entry.kind !== 'user') return [];
    return [...this.#scripts.keys()]
      .filter((prompt) => entry.text.includes(prompt))
      .sort((a, b) => entry.text.indexOf(a) - entry.text.indexOf(b));
  }

  #nextRound(request: Omit<ModelRequest, 'prompt'>): Round {
    const { history } = request;
    const at = history.findLastIndex((entry) => this.#promptsIn(entry).length > 0);
    const prompt = at < 0 ? undefined : this.#promptsIn(history[at]).at(-1);
    this.requests.push({ ...request, prompt });
    const callsMade = history.slice(at).filter(({ kind }) => kind === 'call').length;
    return this.#scripts.get(prompt ?? '')?.[callsMade] ?? saying('I have no script for this.');
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url!.replace(/\?.*/, '');
    const dialect = DIALECTS.find((each) => each.path.test(path));
    if (!dialect || request.method !== 'POST') {
      response.writeHead(/count_?tokens$/i.test(path) ? 200 : 404, {
        'content-type': 'application/json',
      });
      response.end(JSON.stringify({ input_tokens: TOKENS.input, totalTokens: TOKENS.input }));
      return;
    }
    const body: any = await json(request);
    // Gemini names the model in the path.
    const { model = path } = body;
    const asked = { model, history: dialect.history(body), tools: dialect.tools(body), body };
    const round = sideAnswer(asked) ?? this.#nextRound(asked);

    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    const send: Send = (data, event) => {
      if (event) response.write(`event: ${event}\n`);
      response.write(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
    };
    const reply = dialect.reply(send, body);
    for (const step of round.before) {
      if ('say' in step) reply.say(step.say);
      else await step.wait;
    }
    reply.end(round.call);
    response.end();
  }
}
