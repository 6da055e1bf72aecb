package app.holdfast.stream.core;

/**
 * Something that keeps the service alive.
 *
 * @param step its current tool or plan step, or null
 * @param stop what stops it, for {@link Actions#stopAll}; null if nothing need be stopped
 */
record Work(Subject subject, Ongoing.Status status, String step, Json stop) {
  /** {@code link} is the kind of a {@code LinkState}. */
  static Ongoing.Status statusOf(boolean stopping, boolean asking, String link, boolean accepted) {
    if (stopping || asking) {
      return stopping ? Ongoing.Status.STOPPING : Ongoing.Status.ASKING;
    }
    return switch (link) {
      case "offline" -> Ongoing.Status.OFFLINE;
      case "reconnecting", "lost", "refused" -> Ongoing.Status.RECONNECTING;
      default -> accepted ? Ongoing.Status.RUNNING : Ongoing.Status.SENDING;
    };
  }
}
