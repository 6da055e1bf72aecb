import { describeCause, describeStatus } from '../../common/problems';
import type { Progress, TaskView } from '../../tasks/engine/task-view';

/** What a status line says and offers. */
export interface StatusWords {
  readonly text: string;
  readonly tone: 'live' | 'waiting' | 'problem';
  readonly detail?: string;
  readonly traceId?: string;
  readonly action?: 'resume' | 'retry' | 'resend' | 'sign_in';
}

/** Describes an unfinished task. What needs the user comes first, then the connection, then progress. */
export function statusWords({ progress, link, stopping }: TaskView): StatusWords {
  const accepted = progress !== 'unsent' && progress !== 'unconfirmed';
  const disconnected = disconnectedWords(progress);
  if (progress === 'finishing') return { text: $localize`Finishing…`, tone: 'live' };
  // A pending Stop is always shown, or the user would press again and stop the follow-up too.
  if (link.kind === 'needs_sign_in') {
    const need = $localize`Sign in again to continue`;
    const words = stopping ? { text: $localize`Stopping…`, detail: need } : { text: need };
    return { ...words, tone: 'problem', action: 'sign_in' };
  }
  if (link.kind === 'refused') {
    const detail = link.error ?? describeStatus(link.status);
    // A status with no error text may come from a proxy, so an earlier attempt may have arrived.
    const mayRun = accepted || (progress === 'unconfirmed' && !link.error);
    const refused = mayRun ? disconnected : $localize`Failed`;
    const text = stopping ? $localize`Stopping…` : refused;
    return { text, tone: 'problem', detail, traceId: link.traceId, action: 'retry' };
  }
  if (stopping) {
    const unreachable = ['lost', 'offline', 'reconnecting'].includes(link.kind);
    const detail = $localize`The server will be told as soon as it can be reached.`;
    return {
      text: $localize`Stopping…`,
      tone: 'waiting',
      detail: unreachable ? detail : undefined,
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
      const detail = $localize`Trying again at ${time}:time:`;
      return { text: $localize`Rate limited`, tone: 'waiting', detail };
    }
    case 'uploading': {
      const percent = Math.floor((100 * link.sentBytes) / (link.totalBytes || 1));
      return { text: $localize`Uploading… ${percent}:percent:%`, tone: 'live' };
    }
    case 'reconnecting':
      return { text: accepted ? $localize`Reconnecting…` : disconnected, tone: 'waiting' };
    case 'lost':
    case 'offline': {
      const cause = link.kind === 'lost' && link.cause !== 'unreachable' ? link.cause : undefined;
      const detail =
        link.kind === 'offline' ? $localize`Waiting for a network.` : cause && describeCause(cause);
      return { text: disconnected, tone: 'waiting', detail, action: 'resume' };
    }
  }
  const words = {
    unsent: $localize`Not sent yet`,
    unconfirmed: $localize`Not confirmed yet`,
    accepted: $localize`Accepted`,
    typing: $localize`Typing…`,
    streaming: $localize`Working…`,
    asking: $localize`Waiting for your answer`,
    asking_elsewhere: $localize`Waiting for approval on your computer`,
  };
  // An ask's own card stands out already.
  const waits = progress === 'unsent' || progress === 'asking_elsewhere';
  return { text: words[progress], tone: waits ? 'waiting' : 'live' };
}

/** Says only what is known about a task while its server cannot be reached. */
function disconnectedWords(progress: Progress): string {
  if (progress === 'unsent') return $localize`Not sent yet`;
  return progress === 'unconfirmed'
    ? $localize`Not confirmed. It may have reached the server`
    : $localize`Connection lost. The task may still be running`;
}
