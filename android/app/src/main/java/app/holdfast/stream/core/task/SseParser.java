package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.Failure;
import java.util.ArrayList;
import java.util.List;
import okio.Buffer;

/** Parses an event stream as the WHATWG standard says, in pieces that may be cut anywhere. */
final class SseParser {

  private final Buffer line = new Buffer();
  private final StringBuilder data = new StringBuilder();
  private String event = "";
  private String id = "";
  private boolean afterCr;
  private boolean firstLine = true;

  /** Returns the events that these bytes complete. */
  List<SseEvent> feed(byte[] bytes, int count) throws Failure.TooLarge {
    List<SseEvent> events = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      byte next = bytes[at];
      if (next == '\r' || (next == '\n' && !afterCr)) {
        endLine(line.readUtf8(), events);
      } else if (next != '\n') {
        line.writeByte(next);
      }
      afterCr = next == '\r';
    }
    if (line.size() + data.length() > Failure.FRAME_BYTES) {
      throw new Failure.TooLarge();
    }
    return events;
  }

  private void endLine(String read, List<SseEvent> events) {
    String text = firstLine && read.startsWith("\uFEFF") ? read.substring(1) : read;
    firstLine = false;
    if (text.isEmpty()) {
      dispatch(events);
      return;
    }
    int colon = text.indexOf(':');
    String value =
        colon < 0 ? "" : text.substring(colon + (text.startsWith(" ", colon + 1) ? 2 : 1));
    switch (colon < 0 ? text : text.substring(0, colon)) {
      case "event" -> event = value;
      case "data" -> data.append(value).append('\n');
      case "id" -> id = value.indexOf('\0') < 0 ? value : id;
      default -> {}
    }
  }

  private void dispatch(List<SseEvent> events) {
    if (data.length() > 0) {
      events.add(SseEvent.sort(event, id, data.substring(0, data.length() - 1)));
    } else if (!id.isEmpty()) {
      // No event, but the cursor moves.
      events.add(SseEvent.sort("", id, ""));
    }
    data.setLength(0);
    event = "";
    id = "";
  }
}
