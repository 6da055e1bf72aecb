/** What the app says in each state, in English. */
export const STATUS = {
  notSent: 'Not sent yet',
  uploading: /Uploading… \d+%/,
  accepted: 'Accepted',
  typing: 'Typing…',
  asking: /(Waiting for|Needs) your answer/,
  reconnecting: 'Reconnecting…',
  lost: 'Connection lost. The task is still running on the server',
  stopping: 'Stopping…',
  stopped: /^\s*Stopped\s*$/,
  abandoned: 'Stopped listening; the task may still run',
  failed: 'Failed',
  rateLimited: 'Rate limited',
  needsSignIn: 'Sign in again to continue',
  unconfirmed: 'This may or may not have reached the server',
  otherTab: 'Holdfast is open in another tab',
} as const;
