import { describeFetchProblem } from '../common/problems';
import { hasCode, ServerProblem } from '../servers/rest';

/** The gateway's own words say what to do about a push service, such as which flag admits it. */
export function describePushProblem(error: unknown): string {
  const explained = hasCode(error, 'push_failed', 'not_subscribed', 'bad_push_endpoint');
  return (
    (explained && error instanceof ServerProblem && error.detail) || describeFetchProblem(error)
  );
}
