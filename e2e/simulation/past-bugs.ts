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
  'a message that overtakes a late, stopped one': schedule(
    '4.580',
    '4 3.477 phone lateMessage',
    '5 7.259 phone send',
    '7 8.947 desk send',
    '8 11.498 desk stop',
    '15 15.383 phone answer',
    '16 15.439 phone send',
    '17 16.722 phone lateMessage',
    '18 18.344 phone offline',
    '19 18.512 phone answer',
    '20 18.965 phone killDevice',
    '21 19.013 phone proxyOnStop',
    '27 21.902 phone late',
    '40 32.185 phone delete',
    '41 34.022 phone send',
    '51 43.966 phone send',
    '52 44.921 phone stop',
    '54 46.294 phone send',
  ),
  'the same, across a restart of the gateway': schedule(
    '3.438',
    '0 0.223 phone send',
    '1 0.251 phone lateMessage',
    '2 0.798 phone send',
    '3 2.121 phone stop',
    '4 2.377 phone send',
    '5 3.991 phone steer',
    '6 4.553 desk stop',
    '7 4.81 desk send',
    '8 4.857 phone send',
    '9 4.939 phone send',
    '10 5.145 desk stop',
    '11 12.159 desk killGatewayAtAWrite',
    '12 15.105 desk lateMessage',
    '13 16.377 desk send',
    '14 18.556 desk stop',
    '15 21.699 desk send',
    '20 27.977 desk proxy',
    '21 28.013 desk stop',
    '22 29.874 desk send',
    '36 53.888 desk stop',
  ),
  'the same, with a lost request': schedule(
    '5.415',
    '0 0.041 phone send',
    '1 1.27 phone killDevice',
    '3 3.66 desk delete',
    '12 38.932 desk loseRequest',
    '14 39.06 desk lateMessage',
    '15 39.828 desk send',
    '16 41.97 desk stop',
    '17 42.067 desk killGateway',
    '23 60.65 desk send',
    '36 68.106 phone killGateway',
  ),
};
