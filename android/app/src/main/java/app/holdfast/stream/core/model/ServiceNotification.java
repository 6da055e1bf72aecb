package app.holdfast.stream.core.model;

/**
 * The content of the service's notification.
 *
 * @param count how many conversations have work
 * @param target the conversation that the other fields describe
 * @param stop for {@code Host.onAction}: stops the work of the conversations that are counted here
 */
public record ServiceNotification(
    int count, Target target, String title, Status status, Progress progress, String stop) {

  /**
   * How far a run has got.
   *
   * @param step its current tool or plan step, or null
   * @param done how many steps of its plan are completed
   * @param total how many its plan has; 0 if it has none
   * @param startedAt in {@link Clock#wall} time
   */
  public record Progress(String step, int done, int total, long startedAt) {}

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
