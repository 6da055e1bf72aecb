package app.holdfast.stream.core.model;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A Stop or an answer, from the app, a notification's button or the journal. It holds all that the
 * journal needs, because the process that made a button may be dead when it is pressed.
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

  /** The text that a notification's button carries. */
  public static String encode(List<UserAction> actions) {
    Stream<Json> entries =
        actions.stream().map(each -> each.toEntry().put("serverId", each.serverId));
    return Json.of("entries", entries.collect(Collectors.toList())).toString();
  }

  public static List<UserAction> decode(String text) {
    return Json.parse(text).list("entries", entry -> fromEntry(entry.required("serverId"), entry));
  }
}
