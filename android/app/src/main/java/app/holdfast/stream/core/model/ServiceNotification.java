package app.holdfast.stream.core.model;

/**
 * The content of the service's notification.
 *
 * @param count how many conversations have work
 * @param target the conversation that the other fields describe
 * @param step its current tool or plan step, or null
 * @param stop for {@code Host.onAction}: stops all the work that is counted here, and nothing newer
 */
public record ServiceNotification(
    int count, Target target, String title, Status status, String step, String stop) {

  /** What that conversation's work is doing. */
  public enum Status {
    SENDING,
    RUNNING,
    ASKING,
    RECONNECTING,
    OFFLINE,
    STOPPING
  }
}
