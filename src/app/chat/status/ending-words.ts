import { plainTerminalText } from '../../markdown/terminal-text';
import type { LateAction, Outcome } from '../../storage/records';
import type { NoticePart } from '../../storage/reply-part';

/** Whether the server took the message and chose not to run it. */
export function neverRan(outcome: Outcome): boolean {
  return (
    outcome.kind === 'failed' &&
    (outcome.code === 'skipped' || outcome.code === 'conversation_deleted')
  );
}

export function isWithdrawn(outcome?: Outcome): boolean {
  return outcome?.kind === 'stopped' && outcome.withdrawn === true;
}

/** Says how a task ended when it has no complete reply. */
export function outcomeHeadline(outcome: Outcome): string {
  if (isWithdrawn(outcome)) return $localize`Withdrawn before it ran`;
  if (neverRan(outcome)) return $localize`Not run`;
  const words = {
    stopped: $localize`Stopped`,
    abandoned: $localize`Stopped listening; the task may still run`,
    discarded: $localize`Discarded here; the task may still run`,
    failed: $localize`Failed`,
  };
  return words[outcome.kind];
}

/** Why a task failed. Empty for any other outcome. */
export function outcomeCause(outcome: Outcome): string {
  if (outcome.kind !== 'failed') return '';
  switch (outcome.code) {
    case 'interrupted':
      return $localize`The server stopped while this was running. It was not run again.`;
    case 'skipped':
      return $localize`This message did not run, because the one before it failed.`;
    case 'conversation_deleted':
      return $localize`This message did not run, because the conversation had been deleted.`;
    case 'unknown_task':
      return $localize`The server no longer knows this task.`;
    case 'expired':
      return $localize`The server no longer has this reply.`;
    case 'session_gone':
      return $localize`The server no longer has this conversation.`;
    case 'too_large':
      return $localize`The message or a part of its reply was too large.`;
    default:
      return plainTerminalText(outcome.error) || $localize`The server gave no reason.`;
  }
}

export function lateWords(late: LateAction): string {
  const words = {
    stop: $localize`Stop came too late: the task had already ended.`,
    withdrawal: $localize`Withdraw came too late: the task had already started.`,
    answer: $localize`Your answer came too late, and did not count.`,
  };
  return words[late];
}

export function noticeWords({ code, text }: NoticePart): string {
  switch (code) {
    case 'cut_off':
      return $localize`The reply was cut off before its end.`;
    case 'fresh_session':
      return $localize`The agent's earlier session could not be restored. It began a fresh session, without the messages above.`;
    default:
      return text;
  }
}
