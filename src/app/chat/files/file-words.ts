import { describeFetchProblem, isGone } from '../../common/problems';

/** Says why a file cannot be shown. */
export function describeFileProblem(error: unknown): string {
  return isGone(error) ? $localize`This file is no longer kept.` : describeFetchProblem(error);
}
