import { inject, Injectable } from '@angular/core';
import * as z from 'zod/mini';
import { Rest } from '../../servers/rest';
import { Database, type Statement } from '../../storage/database';
import type { SessionRun } from '../../storage/pending';
import type { Conversation, Message } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import { SESSIONS } from '../../storage/tables';
import type { HostState, LinkState } from '../../stream-host/host-state';
import { sessionStream, type StreamId } from '../../stream-host/journal-entry';
import type { Sharing } from '../engine/protocol-adapter';
import { progressOf, type Progress, type SharedView } from '../engine/task-view';
import { foldStream } from './fold-stream';
import { withoutStored } from './session-endings';
import { stateOf, type SessionState } from './session-state';

/** A session server keeps each conversation as a session, with one stream for all its runs. */
@Injectable({ providedIn: 'root' })
export class SessionSharing implements Sharing<SessionState> {
  readonly #db = inject(Database);
  readonly #rest = inject(Rest);

  readonly fold = foldStream;

  streamOf({ sessionId }: Conversation): StreamId | undefined {
    return sessionId === undefined ? undefined : sessionStream(sessionId);
  }

  async load(): Promise<SessionState[]> {
    return (await this.#db.query(SESSIONS.select())).map((row) => stateOf(SESSIONS.read(row)));
  }

  store(session: SessionState): Statement {
    return SESSIONS.insert(session);
  }

  viewOf(
    { protocol, serverId, stream, run, stop, todos, queue, activities }: SessionState,
    host: HostState,
  ): SharedView {
    const view: SharedView['run'] = run && {
      protocol,
      serverId,
      stream,
      askStream: stream,
      requestId: run.executionId,
      progress: run.ended ? 'finishing' : runProgress(run),
      link: socketLink(serverId, host),
      stopping: stop !== undefined && !run.ended,
      parts: run.parts,
      partial: run.partial,
    };
    return { run: view, todos, queue, activities };
  }

  withoutStored(parts: readonly ReplyPart[], messages: readonly Message[]): readonly ReplyPart[] {
    const asked = messages.findLastIndex(
      ({ role, remoteId }) => role === 'user' && remoteId !== undefined,
    );
    return withoutStored(
      parts,
      messages.slice(asked + 1).filter(({ role }) => role === 'assistant'),
    );
  }

  async rename({ serverId, sessionId }: Conversation, title: string): Promise<void> {
    if (sessionId !== undefined)
      await this.#rest.api(serverId, `sessions/${sessionId}`, z.unknown(), { title }, 'PATCH');
  }
}

export function runProgress({ parts, waitsElsewhere }: SessionRun): Progress {
  const progress = progressOf(parts);
  return waitsElsewhere && progress !== 'asking' ? 'asking_elsewhere' : progress;
}

function socketLink(serverId: string, { online, accounts }: HostState): LinkState {
  const account = accounts[serverId];
  if (account?.needsSignIn) return { kind: 'needs_sign_in' };
  if (account?.socket === 'open') return { kind: 'live' };
  return { kind: online ? 'reconnecting' : 'offline' };
}
