package app.holdfast.stream.core;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The content of {@code meta.json}: all that a journal keeps besides its lines. */
final class JournalMeta {
  static final int VERSION = 1;
  private static final int MOST_NOTIFIED = 300;

  /** Oldest first, each with the sequence number that its file is known to reach. */
  final Map<String, Long> epochs = new LinkedHashMap<>();

  /** Everything up to here is acknowledged. May be null. */
  Position watermark;

  /** The tracked sessions, as {@link FollowedSession} describes them. */
  List<Json> sessions;

  /** 0 when the file was missing or unreadable. */
  final long version;

  private final Deque<String> notified;

  JournalMeta(String text) {
    Json stored = Json.parse(text);
    version = stored.number("version", 0);
    Json json = version == VERSION ? stored : Json.of();
    for (Json epoch : json.objects("epochs")) {
      epochs.put(epoch.string("id", ""), epoch.number("flushed", 0));
    }
    watermark = Position.from(json.object("watermark"));
    sessions = json.objects("sessions");
    notified = new ArrayDeque<>(json.strings("notified"));
  }

  /** False if the user has been told of this already. */
  boolean markNotified(String key) {
    if (notified.contains(key)) {
      return false;
    }
    notified.add(key);
    if (notified.size() > MOST_NOTIFIED) {
      notified.remove();
    }
    return true;
  }

  byte[] encode() {
    List<Json> list = new ArrayList<>();
    epochs.forEach((id, flushed) -> list.add(Json.of("id", id, "flushed", flushed)));
    Json json =
        Json.of("version", VERSION, "epochs", list, "sessions", sessions, "notified", notified);
    return json.put("watermark", watermark == null ? null : watermark.toJson())
        .toString()
        .getBytes(StandardCharsets.UTF_8);
  }
}
