import { RequestError } from '@agentclientprotocol/sdk';
import { errorTextOf } from '../../text/error-text.ts';
import type { AcpProgram } from './acp-program.ts';

export const FLOOD = 'The agent was ended, because it sent a flood of messages';

const AUTH_REQUIRED = -32000;
const ABOUT_LOGIN = /authenticat|authori[sz]|\b(log|logged|sign|signed).?in\b|credential|api.?key/i;
const UNKNOWN_SESSION = /session\b.{0,80}\b(not found|does not exist)|(unknown|no such) session/i;

/** What an agent's error says, without any JSON around it or the prefix "Internal error". */
export function causeOf({ message, data }: RequestError): string {
  const words = errorTextOf(message.replace(/^Internal error:? ?/, ''));
  const details = errorTextOf(data);
  return words.includes(details) ? words : [words, details].filter(Boolean).join(': ');
}

export function isUnknownSession(error: unknown): boolean {
  return error instanceof RequestError && UNKNOWN_SESSION.test(causeOf(error));
}

/** Checks the words as well as the code, which JSON-RPC libraries use for any failure. */
export function needsLogin(error: unknown): boolean {
  return (
    error instanceof RequestError &&
    error.code === AUTH_REQUIRED &&
    ABOUT_LOGIN.test(causeOf(error))
  );
}

/** Says how to log in: by the program's own command if that is known, or else by the agent's hint. */
export function loginSentence({ name = 'The agent', login }: AcpProgram, hint: string): string {
  const advice = login ? `Run \`${login}\` there and log in, then try again` : hint;
  return `${name} needs a login on the gateway's machine. ${advice}`.trim();
}

/** Says how to install a program that the shell did not find, if that is known. */
export function installSentence({ name = 'The agent', install }: AcpProgram): string | undefined {
  return install && `${name} is not installed on the gateway's machine. Run \`${install}\` there`;
}
