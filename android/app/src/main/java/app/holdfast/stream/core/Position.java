package app.holdfast.stream.core;

/** A place in one account's journal. */
record Position(String epoch, long seq) {
  /** Null if the object names none. */
  static Position from(Json json) {
    return json.string("epoch") == null
        ? null
        : new Position(json.string("epoch"), json.number("seq", 0));
  }

  Json toJson() {
    return Json.of("epoch", epoch, "seq", seq);
  }
}
