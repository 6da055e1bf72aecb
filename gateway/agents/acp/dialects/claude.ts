import * as z from 'zod/mini';
import { lenient } from '../../../../src/protocol/lenient.ts';
import { chunkTextOf, type Dialect, type DialectHost } from './dialect.ts';

const SystemMessage = z.object({
  message: z.discriminatedUnion('subtype', [
    z.object({ subtype: z.literal('session_state_changed'), state: z.string() }),
    z.object({
      subtype: z.literal('background_tasks_changed'),
      /** An ambient task is Claude's own housekeeping. */
      tasks: z.array(z.object({ ambient: lenient(z.boolean()) })),
    }),
  ]),
});

/** What Claude Code writes into its history in the user's name. */
const NOT_THE_USERS =
  /^\s*(<task-notification>|\[Request interrupted by user|This session is being continued from a previous conversation)/;

/** Claude Code. It tells of its own turns and its background work only in raw SDK messages. */
export function claude(host: DialectHost): Dialect {
  let hasTasks = false;
  const subtypes = ['session_state_changed', 'background_tasks_changed'];
  return {
    sessionMeta: {
      claudeCode: { emitRawSDKMessages: subtypes.map((subtype) => ({ type: 'system', subtype })) },
    },
    translate: (notification) =>
      NOT_THE_USERS.test(chunkTextOf(notification.update, 'user_message_chunk') ?? '')
        ? []
        : [notification],
    onNotification(method, params) {
      if (method !== '_claude/sdkMessage') return;
      const message = SystemMessage.safeParse(params).data?.message;
      if (message?.subtype === 'session_state_changed') host.setWorking(message.state !== 'idle');
      else if (message) hasTasks = message.tasks.some(({ ambient }) => !ambient);
    },
    hasBackgroundWork: () => hasTasks,
  };
}
