import type { Schedule } from './schedule.ts';

/** Each step is its number, its second, its device and what happens. */
function schedule(seed: string, ...steps: string[]): Schedule {
  return {
    seed,
    editsFiles: false,
    steps: steps.map((step) => {
      const [number, second, device, what] = step.split(' ');
      return {
        number: Number(number),
        at: Math.round(Number(second) * 1000),
        device: Number(device === 'desk'),
        what,
      };
    }),
  };
}

/** The shrunk schedules with which the simulation has found bugs in the product. */
export const PAST_BUGS: Record<string, Schedule> = {
  'Run again, tapped twice, whose first task is skipped at once': schedule(
    '1.38',
    ...[
      '10 43.673 phone send',
      '12 45.608 phone mute',
      '13 45.608 phone steer',
      '14 45.849 phone split',
    ],
    ...['15 45.874 phone killGatewayAtAWrite', '18 54.426 phone runAgain', '20 55.039 phone mute'],
    ...['21 55.061 phone send', '24 57.658 phone stop', '25 58.105 phone runAgain'],
  ),
  'a deletion whose erasure meets a full disk': schedule(
    '2.162',
    '6 1.328 phone send',
    '10 2.272 phone delete',
    '13 2.5 phone fillDeviceDisk',
  ),
  'an Undo of a deletion that meets a full disk': schedule(
    '1.13',
    '84 91.249 phone send',
    '87 97.074 phone delete',
    '89 97.16 phone fillDeviceDisk',
    '91 100.581 desk delete',
  ),
  'a reply on screen whose task a restored backup holds as queued': schedule(
    '3.400',
    '9 9.882 phone send',
    '11 12.302 desk send',
    '12 14.11 phone backUpOrRestore',
    '14 17.217 phone backUpOrRestore',
  ),
};
