import { describePushProblem } from '../push-problem';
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

export function describeSubscribing(error: unknown): string {
  if (error instanceof SubscriptionFailed)
    return $localize`The browser could not subscribe. It needs the internet and a push service, which some browsers and private windows switch off.`;
  return describePushProblem(error);
}
