import { describeCause } from '../common/problems';
import type { TaskView } from '../tasks/task-view';

/** What a status line says and offers. */
export interface StatusWords {
  readonly text: string;
  readonly tone: 'live' | 'waiting' | 'problem';
  readonly detail?: string;
  readonly traceId?: string;
  readonly action?: 'resume' | 'retry' | 'resend' | 'sign_in';
}

/** The truth about unfinished work: first what needs the user, then the connection, then the agent. */
export function statusWords({ progress, link, stopping }: TaskView): StatusWords {
  const sent = progress !== 'unsent';
  if (progress === 'finishing') return { text: $localize`Finishing…`, tone: 'live' };
  // A stored Stop always shows, or the user would press again and stop the follow-up too.
  if (link.kind === 'needs_sign_in') {
    const need = $localize`Sign in again to continue`;
    const words = stopping ? { text: $localize`Stopping…`, detail: need } : { text: need };
    return { ...words, tone: 'problem', action: 'sign_in' };
  }
  if (link.kind === 'refused') {
    const detail = link.error ?? `HTTP ${link.status}`;
    return {
      text: stopping ? $localize`Stopping…` : $localize`Failed`,
      tone: 'problem',
      detail,
      traceId: link.traceId,
      action: 'retry',
    };
  }
  if (stopping) {
    const away = ['lost', 'offline', 'reconnecting'].includes(link.kind);
    return {
      text: $localize`Stopping…`,
      tone: 'waiting',
      detail: away ? $localize`The server will be told as soon as it can be reached.` : undefined,
    };
  }
  switch (link.kind) {
    case 'unconfirmed':
      return {
        text: $localize`This may or may not have reached the server`,
        tone: 'problem',
        action: 'resend',
      };
    case 'rate_limited': {
      const time = new Date(link.retryAt).toLocaleTimeString(navigator.language);
      return {
        text: $localize`Rate limited`,
        tone: 'waiting',
        detail: $localize`Trying again at ${time}:time:`,
      };
    }
    case 'uploading': {
      const percent = Math.floor((100 * link.sentBytes) / (link.totalBytes || 1));
      return { text: $localize`Uploading… ${percent}:percent:%`, tone: 'live' };
    }
    case 'reconnecting':
      return { text: sent ? $localize`Reconnecting…` : $localize`Not sent yet`, tone: 'waiting' };
    case 'lost':
    case 'offline': {
      const text = sent
        ? $localize`Connection lost. The task is still running on the server`
        : $localize`Not sent yet`;
      const cause = link.kind === 'lost' && link.cause !== 'unreachable' ? link.cause : undefined;
      const detail =
        link.kind === 'offline' ? $localize`Waiting for a network.` : cause && describeCause(cause);
      return { text, tone: 'waiting', detail, action: 'resume' };
    }
  }
  const words = {
    unsent: $localize`Not sent yet`,
    accepted: $localize`Accepted`,
    typing: $localize`Typing…`,
    streaming: $localize`Working…`,
    asking: $localize`Waiting for your answer`,
  };
  return { text: words[progress], tone: progress === 'asking' || !sent ? 'waiting' : 'live' };
}
