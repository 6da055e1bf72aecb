package app.holdfast.stream.core.model;

/**
 * The conversation that a tap on a notification opens. Either id may be null, but not both.
 *
 * @param conversationId the server's id for it on the task protocol, which is all that a push has
 * @param sessionId on a session server
 */
public record Target(String serverId, String conversationId, Long sessionId) {
  public static Target from(Json json) {
    return new Target(
        json.string("serverId", ""), json.string("conversationId"), json.number("sessionId"));
  }

  public Json toJson() {
    return Json.of("serverId", serverId, "conversationId", conversationId, "sessionId", sessionId);
  }

  /** The tag of the conversation's one result or receipt. */
  public String tag() {
    return conversationId == null ? serverId + "-" + sessionId : conversationId;
  }
}
