const MB = 1024 * 1024;

/** The gateway's own limits. Those that the app also enforces are in the protocol's `LIMITS`. */
export const GATEWAY_LIMITS = {
  /** Characters of one reply. */
  replyChars: 2 * MB,
  /** Characters of all one task's events. */
  taskOutputChars: 64 * MB,
  /** Characters of a tool's input or output, or of one side of a diff, before it is cut. */
  toolChars: 32 * 1024,
  /** Characters of a tool's diffs, after which its further files are left out. */
  toolDiffChars: 1.25 * MB,
  /** Bytes of an ask, with the copy in its `detail`. Android cannot read a stored row over 2 MB. */
  askBytes: MB,
  /** Asks of one task that are open at once. */
  openAsks: 100,
  /** Bytes of a JSON body or a frame. The longest message fits with every character escaped. */
  bodyBytes: 6 * MB + 64 * 1024,
  /** Bytes waiting on a WebSocket before its reader is dropped. */
  socketBacklogBytes: 16 * MB,
  /** Levels of sub-agents. */
  nesting: 8,
  connections: 2000,
  /** Counted for each device. */
  requestsPerMinute: 3000,
  /** Counted for each address. */
  pairingsPerMinute: 10,
} as const;
