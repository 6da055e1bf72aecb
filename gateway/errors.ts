/** A request that the gateway turns down. Its message is for the user. */
export class HttpError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A mistake in how the gateway was started. It is printed plainly, with no stack. */
export class SetupError extends Error {}

/** An error whose message already says what its cause does, in words for the user. */
export class ExplainedError extends Error {}

/** The message of anything that was thrown, followed by the message of its cause. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (!error.cause || error instanceof ExplainedError) return error.message;
  return `${error.message}: ${messageOf(error.cause)}`;
}

/** The system's or SQLite's code for an error, such as `ENOSPC` or 13. */
export function codeOf(error: unknown): string | number | undefined {
  const { errcode, code } = (error ?? {}) as { errcode?: number; code?: string };
  return errcode ?? code;
}
