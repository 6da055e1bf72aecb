import type { StoredSession } from '../../storage/pending';
import { newConversation } from '../../storage/conversation-repository';
import type { Conversation } from '../../storage/records';
import { sessionStream } from '../../stream-host/journal-entry';
import { streamKey, type SharedStream, type Work } from '../engine/work-state';

/** What the app knows of a session besides its messages. */
export type SessionState = StoredSession & SharedStream;

export function stateOf(stored: StoredSession): SessionState {
  return { ...stored, protocol: 'session', stream: sessionStream(stored.sessionId) };
}

export function newSession(serverId: string, sessionId: number): SessionState {
  return stateOf({
    serverId,
    sessionId,
    todos: [],
    queue: [],
    activities: [],
    needsSync: 0,
    answers: [],
  });
}

export function sessionKey(serverId: string, sessionId: number): string {
  return streamKey({ serverId, stream: sessionStream(sessionId) });
}

export function sessionsOf({ streams }: Work): SessionState[] {
  return [...streams.values()].filter(isSession);
}

export function findSession(
  { streams }: Work,
  serverId: string,
  sessionId?: number,
): SessionState | undefined {
  const found = sessionId === undefined ? undefined : streams.get(sessionKey(serverId, sessionId));
  return found && isSession(found) ? found : undefined;
}

/** The conversation of a session that began on another device. */
export function sessionConversation(
  serverId: string,
  sessionId: number,
  title: string,
): Conversation {
  return {
    ...newConversation(`${serverId}-${sessionId}`, { serverId }, 'session', title),
    sessionId,
  };
}

function isSession(stream: SharedStream): stream is SessionState {
  return stream.protocol === 'session';
}
