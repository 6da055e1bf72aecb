package app.holdfast.stream.core.model;

/** The two kinds of time that the host reads, both in milliseconds. */
public interface Clock {
  /** Never jumps, and runs on while the CPU sleeps: Android's {@code elapsedRealtime}. */
  long elapsed();

  /** Since 1970. It may jump, so no deadline rests on it. */
  long wall();
}
