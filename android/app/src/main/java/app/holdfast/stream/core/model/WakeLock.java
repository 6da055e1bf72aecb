package app.holdfast.stream.core.model;

/**
 * Holds the wake lock briefly, and only while the service runs. A stream's events take none: each
 * packet wakes the CPU by itself, and the server can send again whatever is not yet on disk.
 */
public final class WakeLock {
  private static final long CONNECT_MS = 15_000;

  private static final long WORK_MS = 3_000;
  private static final long FLUSH_MS = 250;

  /** A hold is not renewed for less than this, so that a fast upload makes few system calls. */
  private static final long WORTH_MS = 250;

  private final Platform platform;
  private final Clock clock;
  private boolean allowed;
  private long heldUntil;

  WakeLock(Platform platform, Clock clock) {
    this.platform = platform;
    this.clock = clock;
  }

  public void allow(boolean allowed) {
    if (this.allowed && !allowed) {
      platform.releaseWakeLock();
      heldUntil = 0;
    }
    this.allowed = allowed;
  }

  public void holdToConnect() {
    hold(CONNECT_MS);
  }

  /** For an upload, a notification, or a step that others follow on. */
  public void holdToWork() {
    hold(WORK_MS);
  }

  public void holdToFlush() {
    hold(FLUSH_MS);
  }

  private void hold(long millis) {
    long until = clock.elapsed() + millis;
    if (allowed && until >= heldUntil + WORTH_MS) {
      heldUntil = until;
      platform.acquireWakeLock(millis);
    }
  }
}
