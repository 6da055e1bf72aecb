import type { Milestone } from '../tasks/engine/milestones';

export function headline(kind: Milestone['kind']): string {
  const words = {
    finished: $localize`Finished`,
    cut_off: $localize`The reply was cut off`,
    failed: $localize`Failed`,
    stopped: $localize`Stopped`,
    asking: $localize`Waiting for your answer`,
  };
  return words[kind];
}
