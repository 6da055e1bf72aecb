import { outcomeOf, type RunOutcome, type Session } from '../../../protocol/session-api';
import type { SessionRun } from '../../storage/pending';
import type { Message, Outcome } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { Work } from '../engine/work-state';
import { partsOf } from '../reply/reply';

/** What Mao's history leaves out about how its runs ended. */
export interface Endings {
  readonly runs: readonly SessionRun[];
  /** Present only if the session's phase describes the run of its newest message. */
  readonly session?: Session;
}

/** Adds to a page of Mao's messages how each unfinished run ended, and what it had written. */
export function withEndings(
  messages: readonly Message[],
  { runs, session }: Endings,
  { tasks }: Work,
): readonly Message[] {
  const all = runs.reduce(withUnfinished, messages);
  const newest = all.findLast(({ role }) => role === 'user');
  // While a message is pending, its ending comes from the host instead.
  if (!session || !newest || tasks.has(newest.id)) return all;
  return all.with(all.indexOf(newest), withPhase(newest, session));
}

/**
 * A run's live parts, without those that the server has stored as finished steps. Both are in
 * order, so a step that only starts like an earlier one is not taken for it.
 */
export function withoutStored(
  parts: readonly ReplyPart[],
  steps: readonly Message[],
): readonly ReplyPart[] {
  const stored = steps.flatMap(partsOf);
  if (stored.length === 0) return parts;
  let next = 0;
  return parts.filter((part) => {
    if (part.kind === 'tool') {
      const at = stored.findIndex(
        (each) => each.kind === 'tool' && each.id === part.id && each.status !== 'unfinished',
      );
      next = Math.max(next, at + 1);
      return at < 0;
    }
    if (part.kind !== 'text' && part.kind !== 'thinking') return true;
    const text = part.text.trim();
    if (!text) return false;
    for (let at = next; at < stored.length; at++) {
      const each = stored[at];
      if (each?.kind !== part.kind || !each.text.includes(text)) continue;
      // A gap can split one step into two parts, so the next part may match this step too.
      next = each.text.trimEnd().endsWith(text) ? at + 1 : at;
      return false;
    }
    return true;
  });
}

/** Mao's messages, with the unfinished reply that this device saw of a stopped or failed run. */
function withUnfinished(messages: readonly Message[], run: SessionRun): readonly Message[] {
  const at = messages.findIndex(({ id, remoteId }) =>
    run.messageId === undefined ? id === run.executionId : remoteId === run.messageId,
  );
  const asked = messages[at];
  if (!asked || run.outcome === 'completed') return messages;
  const later = messages.slice(at + 1);
  const end = later.findIndex(({ role }) => role === 'user');
  return messages.with(at, {
    ...asked,
    outcome: asked.outcome ?? outcomeFor(run.outcome, run.error?.error),
    parts: withoutStored(run.parts, end < 0 ? later : later.slice(0, end)),
  });
}

/** Gives the newest user message the outcome that its session's phase implies. */
function withPhase(asked: Message, { phase, runtimeStatus }: Session): Message {
  const { outcome: known } = asked;
  if (phase === 'IDLE' || known?.kind === 'discarded') return asked;
  const ending = outcomeOf(phase);
  // Another device can retry a run that had ended.
  if (!ending || ending === 'completed') return { ...asked, outcome: undefined, parts: [] };
  if (ending === 'failed' && known?.kind === 'failed' && known.error) return asked;
  return { ...asked, outcome: outcomeFor(ending, runtimeStatus?.executionError) };
}

function outcomeFor(ending: RunOutcome | undefined, error = ''): Outcome {
  return ending === 'cancelled' ? { kind: 'stopped' } : { kind: 'failed', error };
}
