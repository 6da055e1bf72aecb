const STEPS = [
  ['minute', 60_000, 60],
  ['hour', 3_600_000, 24],
  ['day', 86_400_000, 7],
] as const;

/** Says when something happened: "5 minutes ago" for the last week, and else the date. */
export function formatAgo(time: number, now = Date.now()): string {
  const { lang } = document.documentElement;
  const elapsed = now - time;
  if (elapsed < 60_000) return $localize`just now`;
  const step = STEPS.find(([, ms, most]) => elapsed < ms * most);
  return step
    ? new Intl.RelativeTimeFormat(lang, { numeric: 'auto' }).format(
        -Math.floor(elapsed / step[1]),
        step[0],
      )
    : new Date(time).toLocaleDateString(navigator.language, { dateStyle: 'medium' });
}

const TIME = new Intl.DateTimeFormat(navigator.language, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(navigator.language, { month: 'short', day: 'numeric' });
const DATE = new Intl.DateTimeFormat(navigator.language, { dateStyle: 'short' });

/** The shortest form that places a time: its hour if it is today, and else its day. */
export function formatBriefly(time: number): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return TIME.format(then);
  return (then.getFullYear() === now.getFullYear() ? DAY : DATE).format(then);
}
