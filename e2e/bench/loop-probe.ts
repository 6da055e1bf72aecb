// Loaded into the gateway's process. It times the gaps in its event loop, from when it listens.
import { subscribe } from 'node:diagnostics_channel';

const TICK_MS = 2;

/** The longest gap since the last reading, and the process's CPU time so far. */
export interface LoopReading {
  readonly stallMs: number;
  /** The most that the main thread computed in one gap. Any more is the disk, or a busy machine. */
  readonly stallCpuMs: number;
  readonly cpuMs: number;
}

const millisOf = ({ user, system }: NodeJS.CpuUsage) => (user + system) / 1000;
const clocks = () => [performance.now(), millisOf(process.threadCpuUsage())];
let longest = { stallMs: 0, stallCpuMs: 0 };

subscribe('tracing:net.server.listen:asyncEnd', () => {
  let last = clocks();
  setInterval(() => {
    const now = clocks();
    const [stallMs, stallCpuMs] = now.map((time, at) => time - last[at]);
    longest.stallMs = Math.max(longest.stallMs, stallMs);
    longest.stallCpuMs = Math.max(longest.stallCpuMs, stallCpuMs);
    last = now;
  }, TICK_MS).unref();
});

process.on('message', () =>
  // The gap that this message waited behind is counted first.
  setTimeout(() => {
    process.send!({ ...longest, cpuMs: millisOf(process.cpuUsage()) } satisfies LoopReading);
    longest = { stallMs: 0, stallCpuMs: 0 };
  }, 2 * TICK_MS),
);
process.on('disconnect', () => process.exit());
