package app.holdfast.stream.core.model;

/**
 * A Stop or an answer, from the app, a notification's button or the journal.
 *
 * @param executionId the run that a Stop is meant for, or null
 * @param answer null for a Stop
 */
public record UserAction(String serverId, String stream, String executionId, Answer answer) {
  /** Reads a {@code stop} or {@code answer} entry. */
  public static UserAction fromEntry(String serverId, Json entry) {
    Answer answer = entry.required("kind").equals("answer") ? Answer.from(entry) : null;
    return new UserAction(serverId, entry.required("stream"), entry.string("executionId"), answer);
  }

  public Json toEntry() {
    Json entry =
        answer == null ? Json.of("kind", "stop", "executionId", executionId) : answer.toEntry();
    return entry.put("stream", stream);
  }
}
