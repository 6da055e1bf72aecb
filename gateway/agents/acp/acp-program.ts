/** An ACP agent's program, with what the gateway can tell a user about it. */
export interface AcpProgram {
  /** The shell command that serves ACP on its standard input and output. */
  readonly command: string;
  /** What the user calls it, such as "Claude Code". */
  readonly name?: string;
  /** The shell command that installs it. */
  readonly install?: string;
  /** The shell command that logs in to it. */
  readonly login?: string;
  /** The shell command that resumes a session at the desk, once the quoted id is appended to it. */
  readonly resume?: string;
  /** Whether it takes a message in the middle of a turn. Once it has started, its own word counts. */
  readonly steers?: boolean;
}
