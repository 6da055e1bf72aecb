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
  /** How long a task waits for its first snapshot, and its ending for the summary. */
  snapshotWaitMs: 3000,
  summaryWaitMs: 2000,
  /** A larger file is listed when it changes, but its bytes are not kept. */
  snapshotFileBytes: 16 * MB,
  /** The new or changed files that one snapshot reads, and their bytes. */
  snapshotFiles: 300_000,
  snapshotBytes: 2048 * MB,
  /** Files that one task changes. */
  changedFiles: 20_000,
  /** Bytes of all folders' latest snapshots, and how much one may grow before it is compacted. */
  shadowBytes: 4096 * MB,
  shadowGrowthBytes: 256 * MB,
  /** Bytes of all tasks' changes. The oldest make room. */
  recordBytes: 2048 * MB,
  /** Levels of sub-agents. */
  nesting: 8,
  connections: 2000,
  /** These two are counted for each device. */
  requestsPerMinute: 3000,
  testPushesPerMinute: 10,
  /** Counted for each address. */
  pairingsPerMinute: 10,
} as const;
