import type { ReplyPart } from '../../storage/reply-part';
import { askOf } from '../reply/asks';
import type { Work } from './work-state';
import { isCutOff, textOf } from '../reply/reply';

/** Something that a user who is not watching would want to hear of. */
export interface Milestone {
  readonly kind: 'finished' | 'cut_off' | 'failed' | 'stopped' | 'asking';
  readonly serverId: string;
  /** One of these two names the conversation. */
  readonly conversationId?: string;
  readonly sessionId?: number;
  /** The reply, the error or the question. */
  readonly text: string;
}

type Source = Pick<Milestone, 'serverId' | 'conversationId' | 'sessionId'>;

const RUN_KINDS = { completed: 'finished', failed: 'failed', cancelled: 'stopped' } as const;

/** What has ended or begun to ask between two moments. */
export function milestonesBetween(before: Work, after: Work): Milestone[] {
  const found: Milestone[] = [];
  const asks = (source: Source, old: readonly ReplyPart[], parts: readonly ReplyPart[]): void => {
    for (const part of parts) {
      if (part.kind !== 'ask' || part.status !== 'open' || askOf(old, part.id)) continue;
      found.push({ ...source, kind: 'asking', text: part.questions[0]?.title ?? '' });
    }
  };

  for (const [id, task] of after.tasks) {
    const old = before.tasks.get(id);
    if (!old || old === task || task.protocol !== 'task') continue;
    const { serverId, conversationId, ending, draft } = task;
    asks({ serverId, conversationId }, old.draft, draft);
    if (!ending || old.ending) continue;
    const completed = draft.some(isCutOff) ? 'cut_off' : 'finished';
    const kind =
      ending.kind === 'completed' ? completed : ending.kind === 'failed' ? 'failed' : 'stopped';
    found.push({
      serverId,
      conversationId,
      kind,
      text: ending.kind === 'failed' ? ending.error : textOf(draft),
    });
  }

  for (const [key, { serverId, sessionId, run, lastRun }] of after.sessions) {
    const old = before.sessions.get(key)?.run;
    if (!run || !old || run === old) continue;
    asks({ serverId, sessionId }, old.parts, run.parts);
    if (!run.ended || old.ended || !lastRun) continue;
    found.push({
      serverId,
      sessionId,
      kind: RUN_KINDS[lastRun],
      text: run.error?.error ?? textOf(run.parts),
    });
  }
  return found;
}
