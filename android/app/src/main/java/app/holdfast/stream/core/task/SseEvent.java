package app.holdfast.stream.core.task;

import app.holdfast.stream.core.model.Json;

/**
 * A Server-Sent Event. Its type comes from {@code event:} or else {@code data.type}. Its cursor
 * comes from {@code id:} or else {@code data.event_id}, and may be null.
 */
record SseEvent(String type, String cursor, String data) {
  Json fields() {
    return Json.parse(data);
  }

  static SseEvent sort(String event, String id, String data) {
    boolean named = !event.isEmpty() && !event.equals("message");
    Json fields = named && !id.isEmpty() ? Json.of() : Json.parse(data);
    String type = named ? event : fields.id("type");
    return new SseEvent(
        type == null ? "message" : type, id.isEmpty() ? fields.id("event_id") : id, data);
  }
}
