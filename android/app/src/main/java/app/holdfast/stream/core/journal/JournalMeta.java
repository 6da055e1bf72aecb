package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The content of {@code meta.json}: what a journal knows of its lines and sessions. */
public final class JournalMeta {
  static final int VERSION = 2;

  /** Oldest first, each with the sequence number that its file is known to reach. */
  final Map<String, Long> epochs = new LinkedHashMap<>();

  /** Everything up to here is acknowledged. May be null. */
  Position watermark;

  /** The tracked sessions, as {@code SessionLink} describes them. */
  public List<Json> sessions;

  /** The conversations that have a message which their server may not have, by tag. */
  public List<String> unsent;

  /** 0 when the file was missing or unreadable. */
  final long version;

  /** The keys that version 1 kept here. They move to {@link NotifiedMarks}. */
  final List<String> formerlyNotified;

  JournalMeta(String text) {
    Json stored = Json.parse(text);
    version = stored.number("version", 0);
    Json json = version > 0 && version <= VERSION ? stored : Json.of();
    for (Json epoch : json.objects("epochs")) {
      epochs.put(epoch.string("id", ""), epoch.number("flushed", 0));
    }
    watermark = Position.from(json.object("watermark"));
    sessions = json.objects("sessions");
    unsent = json.strings("unsent");
    formerlyNotified = json.strings("notified");
  }

  byte[] encode() {
    List<Json> list = new ArrayList<>();
    epochs.forEach((id, flushed) -> list.add(Json.of("id", id, "flushed", flushed)));
    Json json =
        Json.of("version", VERSION, "epochs", list, "sessions", sessions).put("unsent", unsent);
    return json.put("watermark", watermark == null ? null : watermark.toJson()).toBytes();
  }
}
