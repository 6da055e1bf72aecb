import { describeFetchProblem } from '../../common/problems';
import { hasCode, ServerProblem } from '../../servers/rest';
import { SubscriptionFailed, type Obstacle } from './push';

export function describeObstacle(obstacle: Obstacle): string {
  const words = {
    insecure: $localize`Push needs HTTPS, and this page is on plain HTTP. Put the gateway behind HTTPS to have it.`,
    unsupported: $localize`This browser has no push here. On an iPhone or iPad, first add Holdfast to the Home Screen.`,
    denied: $localize`Notifications are blocked for this site. Allow them in the browser's settings.`,
    no_gateway: $localize`None of your servers can push. That needs a recent Holdfast gateway.`,
  };
  return words[obstacle];
}

export function describePushProblem(error: unknown): string {
  if (error instanceof SubscriptionFailed)
    return $localize`The browser could not subscribe. It needs the internet and a push service, which some browsers and private windows switch off.`;
  const explained = hasCode(error, 'push_failed', 'not_subscribed', 'bad_push_endpoint');
  return (
    (explained && error instanceof ServerProblem && error.detail) || describeFetchProblem(error)
  );
}
