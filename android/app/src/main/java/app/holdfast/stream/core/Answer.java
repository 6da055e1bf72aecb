package app.holdfast.stream.core;

/** The user's answer to an ask. {@code body} is JSON that is ready to send. */
record Answer(String askId, String body) {
  static Answer from(Json json) {
    return new Answer(json.required("askId"), json.required("body"));
  }

  Json toEntry() {
    return Json.of("kind", "answer", "askId", askId, "body", body);
  }
}
