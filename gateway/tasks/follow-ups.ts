import { errorEnding, type Ending, type Task, type Tasks } from '../store/tasks.ts';

const SKIPPED = 'This message was not run, because the one before it did not succeed';

/** The ending of a follow-up that must not run, or undefined if it may. */
export function skipOf(task: Task, tasks: Tasks): Ending | undefined {
  return mayFollow(task, tasks) ? undefined : errorEnding(task, 'skipped', SKIPPED);
}

function mayFollow({ user, after }: Task, tasks: Tasks): boolean {
  const seen = new Set<string>();
  for (let requestId = after; requestId !== null && !seen.has(requestId);) {
    seen.add(requestId);
    const earlier = tasks.byRequest(user, requestId);
    if (earlier?.status === 'cancelled') {
      requestId = earlier.after;
    } else if (earlier?.status === 'completed') {
      // A steered message shares the fate of the turn that took it.
      const { ending } = tasks.content(earlier);
      const turn = ending?.type === 'end' && ending.steered_into;
      requestId = turn ? (tasks.byId(user, turn)?.requestId ?? null) : null;
    } else {
      return false;
    }
  }
  return true;
}
