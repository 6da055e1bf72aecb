package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Subject;

/**
 * Something that keeps the service alive.
 *
 * @param live whether it only listens to an open connection, and so has no deadline to meet
 * @param stop what stops it, or null if there is nothing to stop
 */
public record ServiceJob(
    Subject subject,
    ServiceNotification.Status status,
    ServiceNotification.Progress progress,
    boolean live,
    Press stop) {
  boolean isAsking() {
    return status == ServiceNotification.Status.ASKING;
  }

  /** The same for all the work of one conversation. */
  String tag() {
    return subject.target().tag();
  }

  /** {@code link} is the kind of a {@code LinkState}. */
  public static ServiceNotification.Status statusOf(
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
