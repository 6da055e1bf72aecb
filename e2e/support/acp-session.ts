import * as acp from '@agentclientprotocol/sdk';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { AskDetails, RunWire, TestAgent, TestSession, ToolStep } from './test-agent.ts';

const ALLOW_OR_DENY: acp.PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
];

const capitalised = (word: string) => word[0].toUpperCase() + word.slice(1);

/** A test agent's session. Like a real one, it keeps its history and forgets its settings. */
export class StoredSession implements TestSession {
  readonly id: string;
  settings: Record<string, string> = {};
  readonly #cwd: string;
  readonly #agent: TestAgent;
  readonly #history: { text: string; reply: string }[] = [];
  #client?: acp.AgentContext;
  #socket?: Socket;

  constructor(id: string, cwd: string, agent: TestAgent) {
    this.id = id;
    this.#cwd = cwd;
    this.#agent = agent;
  }

  get isOpen(): boolean {
    return this.#socket?.destroyed === false;
  }

  /** Its entry in the list of sessions, once it has a turn. Each turn makes it a second newer. */
  get info(): acp.SessionInfo | undefined {
    const updatedAt = new Date(Date.UTC(2026, 0, 1, 0, 0, this.#history.length)).toISOString();
    return this.#history.length ? { sessionId: this.id, cwd: this.#cwd, updatedAt } : undefined;
  }

  get configOptions(): acp.SessionConfigOption[] {
    return Object.entries(this.#agent.settings).map(([id, values]) => ({
      id,
      name: capitalised(id),
      category: id,
      type: 'select',
      currentValue: this.settings[id] ?? values[0],
      options: values.map((value) => ({ value, name: capitalised(value) })),
    }));
  }

  /** Replays the history to the client that now has the session. */
  open(client: acp.AgentContext, socket: Socket): void {
    this.#client = client;
    this.#socket = socket;
    const { settings, commands } = this.#agent;
    this.settings = Object.fromEntries(Object.entries(settings).map(([id, all]) => [id, all[0]]));
    for (const { text, reply } of this.#history) {
      this.update({ sessionUpdate: 'user_message_chunk', content: { type: 'text', text } });
      this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: reply } });
    }
    this.update({ sessionUpdate: 'available_commands_update', availableCommands: commands });
  }

  hear(text: string): void {
    this.addDeskTurn(text, '');
  }

  addDeskTurn(text: string, reply: string): void {
    this.#history.push({ text, reply });
  }

  update(update: acp.SessionUpdate): void {
    // A gateway that was killed hears nothing more, and that is no fault of the agent's.
    this.#client!.notify('session/update', { sessionId: this.id, update }).catch(() => undefined);
  }

  say(text: string): void {
    this.#history.at(-1)!.reply += text;
    this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  change(id: string, value: string): void {
    this.settings[id] = value;
    this.update({ sessionUpdate: 'config_option_update', configOptions: this.configOptions });
  }

  async ask(title: string, { options = ALLOW_OR_DENY, ...call }: AskDetails = {}) {
    const answer = await this.#client!.request('session/request_permission', {
      sessionId: this.id,
      toolCall: { toolCallId: randomUUID(), title, ...call },
      options,
    }).catch(() => undefined);
    return answer?.outcome.outcome === 'selected' ? answer.outcome.optionId : 'withdrawn';
  }

  askPlan(plan: string): Promise<string> {
    return this.ask('Ready to code?', { kind: 'switch_mode', rawInput: { plan } });
  }

  askForm(message: string, requestedSchema: acp.ElicitationSchema) {
    const form = { mode: 'form', sessionId: this.id, message, requestedSchema } as const;
    return this.#client!.request('elicitation/create', form).catch(() => ({ action: 'cancel' }));
  }

  /** How a run speaks through this session, and answers its prompt. */
  wireOf(turn: PromiseWithResolvers<acp.PromptResponse>): RunWire {
    const tools = new Set<string>();
    return {
      session: this,
      say: (text) => this.say(text),
      think: (text) =>
        this.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } }),
      tool: (step) => {
        const sessionUpdate = tools.has(step.id) ? 'tool_call_update' : 'tool_call';
        this.update({ sessionUpdate, ...toolCallOf(step) });
        tools.add(step.id);
      },
      ask: (title, details) => this.ask(title, details),
      finish: (stopReason = 'end_turn') => turn.resolve({ stopReason }),
      fail: (message) => turn.reject(new acp.RequestError(-32603, message)),
    };
  }
}

function toolCallOf({ id, title, status, output, exitCode, image }: ToolStep): acp.ToolCall {
  const blocks: acp.ContentBlock[] = [];
  if (output) blocks.push({ type: 'text', text: output });
  if (image) blocks.push({ type: 'image', mimeType: 'image/png', data: image.toString('base64') });
  return {
    toolCallId: id,
    title,
    status,
    content: blocks.map((content) => ({ type: 'content', content })),
    ...(exitCode !== undefined && { _meta: { terminal_exit: { exit_code: exitCode } } }),
  };
}
