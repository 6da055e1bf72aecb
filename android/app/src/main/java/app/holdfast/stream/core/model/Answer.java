package app.holdfast.stream.core.model;

/** The user's answer to an ask. {@code body} is JSON that is ready to send. */
public record Answer(String askId, String body) {
  public static Answer from(Json json) {
    return new Answer(json.required("askId"), json.required("body"));
  }

  public Json toEntry() {
    return Json.of("kind", "answer", "askId", askId, "body", body);
  }

  /** Fills in a typed answer: the one field of its form, or else its text. */
  Answer withText(String text) {
    Json filled = Json.parse(body);
    Json values = filled.object("values");
    String field = values.names().stream().findFirst().orElse(null);
    if (field == null) {
      filled.put("text", text);
    } else {
      values.put(field, text);
    }
    return new Answer(askId, filled.toString());
  }
}
