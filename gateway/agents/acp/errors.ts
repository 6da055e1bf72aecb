import { RequestError } from '@agentclientprotocol/sdk';
import { errorTextOf } from '../../text/error-text.ts';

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
