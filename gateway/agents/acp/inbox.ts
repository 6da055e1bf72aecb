import * as acp from '@agentclientprotocol/sdk';
import type { Answer, Question } from '../agent.ts';
import type { AcpTurn } from './acp-turn.ts';
import { formOf, FormRequest, permissionOf, type Exchange } from './asks.ts';
import type { Dialect } from './dialects/dialect.ts';
import type { Replay } from './replay.ts';
import type { SessionReports } from './session-reports.ts';
import type { SessionSettings } from './session-settings.ts';
import type { Subagents } from './subagents.ts';
import type { ToolCalls } from './tool-calls.ts';
import type { Turns } from './turns.ts';
import { readUpdate, type Update } from './updates.ts';

/** Replies have limits of their own. This one is for asks, sub-agents and reports. */
const FLOOD_LIMIT = { count: 1000, ms: 10_000 };
const MAX_EARLY_UPDATES = 100;

/** The parts of a session to which its agent's messages go. */
export interface Recipients {
  readonly id: string | undefined;
  readonly dialect: Dialect;
  readonly calls: ToolCalls;
  readonly turns: Turns;
  readonly subagents: Subagents;
  readonly settings: SessionSettings;
  readonly reports: SessionReports;
  onUpdate(): void;
  onFlood(): void;
}

/** Sorts all that an agent sends: into a replay, a turn, a sub-agent, or the session's state. */
export class Inbox {
  /** The session that is being loaded, and its history so far. */
  replaying?: { readonly id: string; readonly replay: Replay };
  readonly #to: Recipients;
  /** What came for a new session before the answer that gives its id. */
  readonly #early: { sessionId: string; update: Update }[] = [];
  #burst = { count: 0, began: 0 };

  constructor(recipients: Recipients) {
    this.#to = recipients;
  }

  /** The handlers to connect to the agent. */
  client(): acp.ClientApp {
    return acp
      .client()
      .onNotification('session/update', ({ params }) => this.#translate(params))
      .onRequest('session/request_permission', ({ params, signal }) =>
        this.#askPermission(params, signal),
      )
      .onRequest('elicitation/create', ({ params, signal }) => this.#askForm(params, signal))
      .onNotification('*', ({ method, params }) =>
        this.#to.dialect.onNotification?.(method, params),
      )
      .onRequest('*', ({ method, params }) => {
        const answer = this.#to.dialect.onRequest?.(method, params);
        if (answer === undefined) throw acp.RequestError.methodNotFound(method);
        return answer;
      });
  }

  /** Takes an update that is in standard ACP. */
  receive({ sessionId, update: raw }: acp.SessionNotification): void {
    const update = readUpdate(raw);
    const { id, subagents, turns } = this.#to;
    if (sessionId === this.replaying?.id) {
      this.replaying.replay.add(update);
      this.#takeState(update);
    } else if (id === undefined) {
      if (this.#early.length < MAX_EARLY_UPDATES) this.#early.push({ sessionId, update });
    } else if (this.replaying) {
      // This is the history of a sub-agent, which is not brought back.
    } else if (sessionId !== id) {
      if (update.type === 'subagent') this.#count();
      subagents.receive(sessionId, update);
    } else if (update.type === 'event' || update.type === 'tool') {
      turns.write(update);
    } else {
      this.#count();
      if (update.type === 'subagent') subagents.describe(id, update.subagent);
      else this.#takeState(update);
    }
  }

  /** Takes up what came early, now that the session has its id. A greeting is not a turn. */
  onOpened(): void {
    for (const { sessionId, update } of this.#early.splice(0)) {
      if (sessionId !== this.#to.id) continue;
      if (update.type === 'event' && update.event.type === 'notice') this.#to.turns.write(update);
      else this.#takeState(update);
    }
  }

  #translate(notification: acp.SessionNotification): void {
    this.#to.onUpdate();
    const { dialect } = this.#to;
    const translated = dialect.translate?.(notification, this.replaying !== undefined);
    for (const each of translated ?? [notification]) this.receive(each);
  }

  #takeState(update: Update): void {
    const { settings, reports, turns } = this.#to;
    if (update.type === 'report') return reports.add(update.report);
    if (update.type !== 'config' && update.type !== 'mode') return;
    const before = settings.values;
    if (update.type === 'config') settings.setConfig(update.options);
    else settings.setMode(update.mode);
    if (settings.applying || this.replaying) return;
    // Only a change that comes of the agent's work replaces what the user chose.
    reports.addSettings(turns.current ? before : undefined);
  }

  async #askPermission(
    raw: acp.RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<acp.RequestPermissionResponse> {
    const { dialect, calls, id } = this.#to;
    const request = dialect.translatePermission?.(raw) ?? raw;
    return this.#exchange(request.sessionId, signal, (turn) => {
      // The request's own status says only that it waits, which the ask shows.
      const { tool_id, diff } = calls.update({ ...request.toolCall, status: undefined });
      const isOurs = request.sessionId === id;
      if (isOurs && diff) turn?.writer.writeTool({ type: 'tool', tool_id, diff });
      return dialect.questionsOf?.(request) ?? permissionOf(request, calls);
    });
  }

  async #askForm(
    raw: acp.CreateElicitationRequest,
    signal: AbortSignal,
  ): Promise<acp.CreateElicitationResponse> {
    const request = FormRequest.safeParse(raw).data;
    // The gateway offers only forms, and only within a session.
    if (!request) return { action: 'decline' };
    return this.#exchange(request.sessionId, signal, () => formOf(request));
  }

  /** A sub-agent asks in its parent's turn, because that is the one that every app follows. */
  async #exchange<Response>(
    sessionId: string,
    withdrawn: AbortSignal,
    build: (turn?: AcpTurn) => Exchange<Response>,
  ): Promise<Response> {
    const { id, subagents, turns } = this.#to;
    this.#count();
    this.#to.onUpdate();
    const fromSubagent = subagents.has(sessionId);
    if (sessionId !== id && !fromSubagent) return build().respond(undefined);
    let turn = await turns.forAsk();
    const exchange = build(turn);
    const question: Question = fromSubagent
      ? { ...exchange.question, tool_id: undefined }
      : exchange.question;
    let answer: Answer | undefined;
    // A sub-agent may outlive the turn, and must then ask again in another.
    while (!(answer = await turn.ask(question, withdrawn))) {
      if (turn.stopped || withdrawn.aborted || !subagents.isWorking(sessionId)) break;
      turn = await turns.forAsk();
    }
    // The agent needs a moment to act on the answer, so its silence is counted from here.
    this.#to.onUpdate();
    return exchange.respond(answer);
  }

  #count(): void {
    const now = performance.now();
    if (now - this.#burst.began > FLOOD_LIMIT.ms) this.#burst = { count: 0, began: now };
    if (++this.#burst.count > FLOOD_LIMIT.count) this.#to.onFlood();
  }
}
