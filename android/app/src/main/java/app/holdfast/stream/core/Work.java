package app.holdfast.stream.core;

/**
 * Something that keeps the service alive.
 *
 * @param step its current tool or plan step, or null
 * @param stop what stops it, for {@link Actions#stopAll}; null if nothing need be stopped
 */
record Work(Subject subject, ServiceNotification.Status status, String step, Json stop) {
  /** {@code link} is the kind of a {@code LinkState}. */
  static ServiceNotification.Status statusOf(
      boolean stopping, boolean asking, String link, boolean accepted) {
    if (stopping || asking) {
      return stopping ? ServiceNotification.Status.STOPPING : ServiceNotification.Status.ASKING;
    }
    return switch (link) {
      case "offline" -> ServiceNotification.Status.OFFLINE;
      case "reconnecting", "lost", "refused" -> ServiceNotification.Status.RECONNECTING;
      default -> accepted ? ServiceNotification.Status.RUNNING : ServiceNotification.Status.SENDING;
    };
  }
}
