package app.holdfast.stream.core.model;

/** A file of a message. {@code url} is null unless a session server has the file already. */
public record Attachment(String id, String name, String type, long size, String url) {
  static Attachment from(Json json) {
    return new Attachment(
        json.required("id"),
        json.required("name"),
        json.string("type", ""),
        json.number("size", 0),
        json.string("url"));
  }
}
