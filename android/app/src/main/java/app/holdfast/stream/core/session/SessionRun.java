package app.holdfast.stream.core.session;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * What the host knows of a session's current run. Any field but {@code kind} may be null.
 *
 * @param outcome of a run that is over: completed, failed or cancelled
 */
record SessionRun(Kind kind, String executionId, String outcome, String error) {
  private static final List<String> ACTIVE =
      Arrays.asList("RUNNING", "RESUMING", "WAITING_APPROVAL", "CANCELLING");
  private static final List<String> TERMINAL = Arrays.asList("COMPLETED", "FAILED", "CANCELLED");

  enum Kind {
    IDLE,
    /** A message has gone out or a child was announced, and no status has come yet. */
    STARTING,
    RUNNING
  }

  static SessionRun of(Kind kind, String executionId) {
    return new SessionRun(kind, executionId, null, null);
  }

  static boolean isActive(String phase) {
    return ACTIVE.contains(phase);
  }

  /** Null unless the phase is terminal. */
  static String outcomeOf(String phase) {
    return TERMINAL.contains(phase) ? phase.toLowerCase(Locale.ROOT) : null;
  }

  boolean isStarting() {
    return kind == Kind.STARTING;
  }

  boolean isIdle() {
    return kind == Kind.IDLE;
  }

  /** False only if both ids are known and differ. */
  boolean mayBe(String otherId) {
    return executionId == null || otherId == null || executionId.equals(otherId);
  }
}
