import { inject, Injectable } from '@angular/core';
import type * as z from 'zod/mini';
import { decodeJson } from '../../protocol/lenient';
import { ApiCode, apiCodeOf, Envelope, SESSION_API } from '../../protocol/session-api';
import { fieldsOf, idOf } from '../../protocol/sse';
import type { RestCall, RestResult } from '../stream-host/definitions';
import type { NetworkFailure } from '../stream-host/host-state';
import { STREAM_HOST } from '../stream-host/stream-host';
import { LastAnswers } from './last-answers';

/** Why a call to a server did not work. */
export type Cause =
  | NetworkFailure
  /** These five are what `diagnose` can make of a network failure. */
  | 'offline'
  | 'own_device'
  | 'mixed_content'
  | 'cross_origin'
  | 'unreachable_https'
  /** A proxy answers, and the server behind it does not. */
  | 'bad_gateway'
  | 'sign_in'
  /** A redirect or a login page. */
  | 'proxy_login'
  | 'rate_limited'
  | 'not_found'
  | 'server_error'
  | 'refused_call'
  | 'unsupported'
  | 'bad_secret'
  | 'wrong_password';

export class ServerProblem extends Error {
  constructor(
    readonly reason: Cause,
    /** The server's own words, if it gave any. */
    readonly detail?: string,
    /** The HTTP status, if an answer came. */
    readonly status?: number,
    /** Whether the body was an error in either protocol's shape, which a proxy's is not. */
    readonly fromServer = false,
    /** The `code` of the session protocol's envelope. */
    readonly apiCode?: number,
    /** The `code` of the task protocol's error, such as `bad_code`. */
    readonly taskCode?: string,
  ) {
    super(reason);
  }
}

export function hasCause(error: unknown, ...causes: Cause[]): boolean {
  return error instanceof ServerProblem && causes.includes(error.reason);
}

/** Whether the server itself has refused with one of these codes, which a proxy's answer never has. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof ServerProblem && error.fromServer && codes.includes(error.taskCode ?? '');
}

/** Whether a failure would meet any other call to the same server. */
function isObstacle(error: unknown): error is ServerProblem {
  return isUnreached(error) || hasCause(error, 'sign_in', 'proxy_login', 'bad_gateway');
}

/** Whether no answer came at all. */
export function isUnreached(error: unknown): error is ServerProblem {
  return hasCause(error, 'dns', 'refused', 'certificate', 'not_tls', 'timeout', 'unreachable');
}

const API_CAUSES: Partial<Record<number, Cause>> = {
  [ApiCode.notLoggedIn]: 'sign_in',
  [ApiCode.tokenExpired]: 'sign_in',
  [ApiCode.invalidToken]: 'sign_in',
  [ApiCode.wrongPassword]: 'wrong_password',
  [ApiCode.sessionNotFound]: 'not_found',
};

/** A page that asks for a password, or that names itself as a login. */
const LOGIN_PAGE = /type=["']?password|<(title|h1)>[^<]*(log ?in|sign.?in|登录)/i;

function causeOf(status: number, fromServer: boolean): Cause {
  if (status === 401 || status === 444) return 'sign_in';
  if (status < 400) return 'proxy_login';
  if (status === 404 || status === 405 || status === 501) return 'not_found';
  if (status === 429) return 'rate_limited';
  if (status >= 502 && status <= 504 && !fromServer) return 'bad_gateway';
  return status >= 500 ? 'server_error' : 'refused_call';
}

/** The body of an answer that succeeded. Anything else is thrown. */
function bodyOf(result: RestResult): string {
  if ('failure' in result) throw new ServerProblem(result.failure);
  const { status, body, contentType } = result;
  if (contentType.startsWith('text/html') && ((status === 401 && body) || LOGIN_PAGE.test(body)))
    throw new ServerProblem('proxy_login', undefined, status);
  if (status < 300) return body;
  const { error, message, code } = fieldsOf(body);
  const apiCode = apiCodeOf(body);
  const detail = idOf(error) ?? idOf(message) ?? `HTTP ${status}`;
  const fromServer = apiCode !== undefined || typeof error === 'string';
  const taskCode = typeof code === 'string' ? code : undefined;
  throw new ServerProblem(
    causeOf(status, fromServer),
    detail,
    status,
    fromServer,
    apiCode,
    taskCode,
  );
}

/** Calls a server through the host, which holds its token and needs no CORS. Failures are `ServerProblem`s. */
@Injectable({ providedIn: 'root' })
export class Rest {
  readonly #host = inject(STREAM_HOST);
  readonly #lastAnswers = inject(LastAnswers);

  /** Calls a route of the task protocol. With a body, the default method is POST. */
  async call<T>(
    serverId: string,
    path: string,
    schema: z.ZodMiniType<T>,
    body?: object,
    method?: RestCall['method'],
  ): Promise<T> {
    method ??= body ? 'POST' : 'GET';
    const json = body && JSON.stringify(body);
    const result = await this.#host.request({ serverId, method, path, body: json });
    try {
      const value = decodeJson(schema, bodyOf(result));
      if (value === undefined) throw new ServerProblem('unsupported');
      // This route is served with no token, so it says nothing of the sign-in.
      if (path !== 'info') this.#lastAnswers.note(serverId);
      return value;
    } catch (error) {
      if (isObstacle(error)) this.#lastAnswers.note(serverId, error.reason);
      throw error;
    }
  }

  /** Has the host store a server's file as the attachment `id`. */
  async download(serverId: string, path: string, id: string): Promise<void> {
    bodyOf(await this.#host.downloadAttachment({ serverId, path, id }));
  }

  /** Calls a route of the session protocol, whose errors may arrive with HTTP 200. */
  async api<T>(
    serverId: string,
    path: string,
    schema: z.ZodMiniType<T>,
    body?: object,
    method?: RestCall['method'],
  ): Promise<T> {
    const route = SESSION_API + path;
    const { code, message, data } = await this.call(serverId, route, Envelope, body, method);
    if (code !== ApiCode.ok)
      throw new ServerProblem(API_CAUSES[code] ?? 'refused_call', message, 200, true, code);
    const result = schema.safeParse(data);
    if (!result.success) throw new ServerProblem('unsupported');
    return result.data;
  }
}
