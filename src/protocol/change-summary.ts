import * as z from 'zod/mini';
import { lenient } from './lenient.ts';

const count = z.catch(z.number(), 0);

/** Why git cannot tell what a task changed. */
export const NoSnapshot = z.catch(
  z.enum(['no_repository', 'no_git', 'slow', 'too_large', 'failed', 'expired']),
  'failed',
);
export type NoSnapshot = z.infer<typeof NoSnapshot>;

/**
 * What a task or a conversation changed. The event `changes` carries it as `summary`, just before a
 * task's terminal event. A task that is known to have changed nothing has no such event.
 */
export const ChangeSummary = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('ready'),
    files: count,
    added: count,
    removed: count,
    /** With `tools`, edits made through the shell are not seen, and nothing can be undone. */
    source: z.catch(z.enum(['git', 'tools']), 'tools'),
    /** Why the source is `tools`. In a conversation's summary, why some task is left out. */
    reason: lenient(NoSnapshot),
    /** Another conversation ran in the folder meanwhile, so some of the changes may be its. */
    shared: lenient(z.boolean()),
  }),
  /** The task ended first, as on a Stop. `GET /tasks/:id/changes` has the summary, perhaps of 0 files. */
  z.object({ state: z.literal('pending') }),
  z.object({ state: z.literal('missing'), reason: NoSnapshot }),
]);
export type ChangeSummary = z.infer<typeof ChangeSummary>;
