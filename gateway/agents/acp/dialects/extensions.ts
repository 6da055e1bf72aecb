import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { within } from '../waits.ts';
import type { Dialect, DialectHost } from './dialect.ts';

const METHOD_NOT_FOUND = -32601;

const Steers = z.object({ steering: z.object({ supported: z.literal(true) }) });
const Steered = z.object({ outcome: z.string() });
const LoginStatus = z.object({ authStatus: z.object({ kind: z.string() }) });

/** `_session/steering`, which Claude and Codex offer. */
export function steering(hello: acp.InitializeResponse, { process }: DialectHost): Dialect {
  if (!Steers.safeParse(hello._meta).success) return {};
  return {
    async steer(message) {
      // Without this, an idle agent would start a turn that no request awaits.
      const _meta = { steering: { idleBehavior: 'promptRequired' } };
      try {
        const steering = process.agent.request('_session/steering', { ...message, _meta });
        const { outcome } = Steered.parse(await within(process.waits.answerMs, steering));
        if (outcome === 'promptRequired') return 'idle';
        return outcome === 'injected' ? 'injected' : 'unknown';
      } catch (error) {
        return error instanceof acp.RequestError && error.code === METHOD_NOT_FOUND
          ? 'idle'
          : 'unknown';
      }
    },
  };
}

/** `_auth/status_update`. Claude opens a session with no login, and tells of that only here. */
export function loginStatus({ agentCapabilities }: acp.InitializeResponse): Dialect {
  if (!agentCapabilities?._meta?.['authStatus']) return {};
  const { promise, resolve } = Promise.withResolvers<boolean>();
  return {
    lacksLogin: promise,
    onNotification(method, params) {
      const status =
        method === '_auth/status_update' ? LoginStatus.safeParse(params).data : undefined;
      if (status) resolve(status.authStatus.kind === 'none');
    },
  };
}
