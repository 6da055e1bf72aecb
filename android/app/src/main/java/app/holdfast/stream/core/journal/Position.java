package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Json;

/** A place in one account's journal. */
public record Position(String epoch, long seq) {
  /** Null if the object names none. */
  public static Position from(Json json) {
    return json.string("epoch") == null
        ? null
        : new Position(json.string("epoch"), json.number("seq", 0));
  }

  public Json toJson() {
    return Json.of("epoch", epoch, "seq", seq);
  }
}
