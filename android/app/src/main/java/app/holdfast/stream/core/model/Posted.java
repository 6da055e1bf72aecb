package app.holdfast.stream.core.model;

/**
 * What Android keeps with a notification, so that a later process knows what it is about.
 *
 * @param key what it announces, or null if it is neither a result nor an ask
 * @param rev for a result, as in {@link Notice.Result}
 */
public record Posted(String tag, Target target, Kind kind, String key, Long rev) {
  public enum Kind {
    RESULT,
    ASK,
    OTHER
  }

  public static Posted of(Notice notice) {
    if (notice instanceof Notice.Result result) {
      return new Posted(notice.tag(), notice.target(), Kind.RESULT, result.key(), result.rev());
    } else if (notice instanceof Notice.Ask ask) {
      return new Posted(notice.tag(), notice.target(), Kind.ASK, ask.key(), null);
    }
    return new Posted(notice.tag(), notice.target(), Kind.OTHER, null, null);
  }

  public static Posted decode(String text) {
    Json json = Json.parse(text);
    Kind kind = Kind.valueOf(json.required("kind"));
    return new Posted(
        json.required("tag"), Target.from(json), kind, json.string("key"), json.number("rev"));
  }

  public String encode() {
    return target
        .toJson()
        .put("tag", tag)
        .put("kind", kind.name())
        .put("key", key)
        .put("rev", rev)
        .toString();
  }
}
