package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * One entry at its place in the journal. On disk it is one line of JSON, with a checksum of the
 * rest and the sequence number of the line before it, so that damage and loss both show.
 *
 * @param damaged whether entries of any stream may be missing just before it
 */
public record JournalLine(
    String epoch, long seq, String stream, String kind, String type, String json, boolean damaged) {
  private static final int BODY_START = "{\"crc\":\"00000000\",".length();
  private static final List<String> ENDINGS = Arrays.asList("rejected", "abandoned", "finished");
  private static final List<String> DELTAS =
      Arrays.asList("delta", "thinking", "content_delta", "thinking_delta", "tool_call_args_delta");
  private static final List<String> VITAL_EVENTS =
      Arrays.asList(
          "end",
          "error",
          "ask",
          "ask_done",
          "subagent",
          "session_status",
          "ask_user_questions",
          "ask_user_questions_cancelled",
          "tool_approval_request",
          "tool_approval_resolved",
          "subagent_session_created",
          "side_session_created");

  static JournalLine of(String epoch, long seq, Json entry, boolean damaged) {
    return new JournalLine(
        epoch,
        seq,
        entry.required("stream"),
        entry.required("kind"),
        entry.string("type", ""),
        entry.toString(),
        damaged);
  }

  /** The fields of a line whose checksum holds, or null. */
  static Json decode(String line) {
    boolean whole = line.length() > BODY_START && line.startsWith(head(line.substring(BODY_START)));
    return whole ? Json.parse(line) : null;
  }

  static Json gap(String stream) {
    return Json.of("stream", stream, "kind", "gap");
  }

  String encode(long previous) {
    String body = "\"seq\":" + seq + ",\"prev\":" + previous + ",\"entry\":" + json + "}";
    return head(body) + body + "\n";
  }

  /** The {@code gap} line that replaces this one when it is dropped. */
  JournalLine tombstone() {
    return of(epoch, seq, gap(stream), false);
  }

  Position position() {
    return new Position(epoch, seq);
  }

  boolean isGap() {
    return kind.equals("gap");
  }

  boolean isDelta() {
    return DELTAS.contains(type);
  }

  /** Whether the server could send it again, so that an overflow may drop it. */
  boolean isExpendable() {
    return !damaged
        && (kind.equals("attached") || (kind.equals("event") && !VITAL_EVENTS.contains(type)));
  }

  /** Whether an event of this type ends a task. */
  public static boolean isTerminal(String type) {
    return type.equals("end") || type.equals("error");
  }

  public boolean endsRequest() {
    return ENDINGS.contains(kind) || isTerminal(type);
  }

  private static String head(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(StandardCharsets.UTF_8));
    return "{\"crc\":\"" + Long.toHexString(crc.getValue() | 1L << 32).substring(1) + "\",";
  }
}
