package app.holdfast.stream.core.model;

/** Holds the wake lock briefly, only while the service runs, and never for a heartbeat. */
public final class WakeLock {
  private static final long CONNECT_MS = 15_000;

  /** Long enough to cover the flush that follows new entries. */
  private static final long WORK_MS = 7_000;

  /** A hold is not renewed for less than this, so that a fast stream makes few system calls. */
  private static final long WORTH_MS = 1_000;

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

  /** For progress, a flush or a notification. */
  public void holdToWork() {
    hold(WORK_MS);
  }

  private void hold(long millis) {
    long until = clock.elapsed() + millis;
    if (allowed && until >= heldUntil + WORTH_MS) {
      heldUntil = until;
      platform.acquireWakeLock(millis);
    }
  }
}
