package app.holdfast.stream.core.model;

/** The user's answer to an ask. {@code body} is JSON that is ready to send. */
public record Answer(String askId, String body) {
  public static Answer from(Json json) {
    return new Answer(json.required("askId"), json.required("body"));
  }

  public Json toEntry() {
    return Json.of("kind", "answer", "askId", askId, "body", body);
  }
}
