import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient, listOf } from '../../../../src/protocol/lenient.ts';
import type { SteerOutcome } from '../../agent.ts';
import { within } from '../waits.ts';
import type { Dialect, DialectHost } from './dialect.ts';
import { qwenQuestionsOf } from './qwen-questions.ts';
import { QwenUpdates } from './qwen-updates.ts';

/** Qwen drops the messages past this many in one answer. */
const MAX_DRAINED = 10;

const Task = z.object({ id: z.string(), status: z.string(), toolUseId: lenient(z.string()) });
const Tasks = z.object({ tasks: listOf(Task) });
const Cancelled = z.object({ cancelled: z.literal(true) });
const Title = z.object({ sessionId: z.string(), title: z.string() });

/** Qwen Code. It cannot be handed a message, but asks for any after each tool that it runs. */
export function qwen(host: DialectHost): Dialect {
  const { process } = host;
  const updates = new QwenUpdates();
  const queue = new Map<acp.ContentBlock[], (outcome: SteerOutcome) => void>();

  const settle = (prompts: acp.ContentBlock[][], outcome: SteerOutcome): void => {
    for (const prompt of prompts) {
      queue.get(prompt)?.(outcome);
      queue.delete(prompt);
    }
  };
  const request = (method: string, params: object): Promise<unknown> =>
    within(process.waits.answerMs, process.agent.request(method, params)).catch(() => undefined);
  const runningTasks = async (sessionId: string): Promise<z.infer<typeof Task>[]> => {
    const { data } = Tasks.safeParse(await request('qwen/status/session/tasks', { sessionId }));
    return data?.tasks.filter(({ status }) => status === 'running') ?? [];
  };

  return {
    translate: (notification, replaying) => updates.translate(notification, replaying),
    translatePermission: (asked) => ({
      ...asked,
      sessionId: updates.subagentOfCall.get(asked.toolCall.toolCallId) ?? asked.sessionId,
    }),
    questionsOf: qwenQuestionsOf,
    steer: ({ prompt }, signal) =>
      new Promise((resolve) => {
        queue.set(prompt, resolve);
        signal.addEventListener('abort', () => settle([prompt], 'idle'));
      }),
    onAnswered: () => settle([...queue.keys()], 'idle'),
    onRequest(method) {
      if (method === '_qwencode/start_turn') {
        host.setWorking(true);
        return { accepted: true };
      }
      if (method !== 'craft/drainMidTurnQueue') return undefined;
      const prompts = [...queue.keys()].slice(0, MAX_DRAINED);
      settle(prompts, 'injected');
      const items = prompts.map((content) => ({
        content,
        displayText: content[0]?.type === 'text' ? content[0].text : '',
      }));
      return { items, hasQueuedPrompt: false };
    },
    onNotification(method, params) {
      if (method === '_qwencode/start_turn') host.setWorking(true);
      if (method === '_qwencode/end_turn') host.setWorking(false);
      const named = method === 'qwen/notify/session/title-update' && Title.safeParse(params).data;
      if (!named) return;
      const { sessionId, title } = named;
      host.receive({ sessionId, update: { sessionUpdate: 'session_info_update', title } });
    },
    hasBackgroundWork: async (sessionId) => (await runningTasks(sessionId)).length > 0,
    async stopSubagent(sessionId, subagentId) {
      const task = (await runningTasks(sessionId)).find(
        ({ toolUseId }) => toolUseId === subagentId,
      );
      const params = { sessionId, taskId: task?.id, taskKind: 'agent' };
      return (
        task !== undefined &&
        Cancelled.safeParse(await request('qwen/control/session/task/cancel', params)).success
      );
    },
  };
}
