import type * as acp from '@agentclientprotocol/sdk';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { Dialect, DialectHost } from './dialect.ts';
import { loginStatus, steering } from './extensions.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { qwen } from './qwen.ts';

/** By the name that each agent gives in the handshake. */
const DIALECTS = new Map<string | undefined, (host: DialectHost) => Dialect>([
  ['@agentclientprotocol/claude-agent-acp', claude],
  ['@agentclientprotocol/codex-acp', codex],
  ['gemini-cli', gemini],
  ['qwen-code', qwen],
  ['OpenCode', opencode],
]);

/** The dialect that an agent advertises: its own, with any extensions that agents share. */
export function dialectOf(hello: acp.InitializeResponse, host: DialectHost): Dialect {
  const own = DIALECTS.get(hello.agentInfo?.name)?.(host);
  const login = loginStatus(hello);
  return {
    isKnown: own !== undefined,
    ...steering(hello, host),
    ...login,
    ...own,
    onNotification(method, params) {
      login.onNotification?.(method, params);
      own?.onNotification?.(method, params);
    },
  };
}
