package app.holdfast.stream.core;

import java.util.Collections;
import java.util.List;

/**
 * What a notification's button carries. Each names its own task or ask and holds all that the
 * journal needs, because the process that made it may be dead by the time it is pressed.
 */
final class Actions {
  private Actions() {}

  /** {@code executionId} may be null. */
  static Json stopOf(String serverId, String stream, String executionId) {
    return Json.of(
        "serverId", serverId, "stream", stream, "kind", "stop", "executionId", executionId);
  }

  static String stopAll(List<Json> stops) {
    return Json.of("entries", stops).toString();
  }

  static String answer(String serverId, String stream, String askId, Json body) {
    Json entry =
        Json.of(
            "serverId",
            serverId,
            "stream",
            stream,
            "kind",
            "answer",
            "askId",
            askId,
            "body",
            body.toString());
    return Json.of("entries", Collections.singletonList(entry)).toString();
  }

  /** The journal entries of an action, each with its {@code serverId}. */
  static List<Json> entriesOf(String action) {
    return Json.parse(action).objects("entries");
  }
}
