package app.holdfast.stream.core.journal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The unacknowledged lines of a journal, oldest first, with a bound on each stream's share. */
final class Backlog {
  static final int STREAM_ENTRIES = 5000;
  static final long STREAM_CHARS = 10L << 20;

  final List<JournalLine> lines = new ArrayList<>();
  private final Map<String, Share> shares = new HashMap<>();
  private long chars;

  /** The size of one stream's droppable lines. */
  private static final class Share {
    int entries;
    long chars;

    void count(JournalLine line, int sign) {
      entries += sign;
      chars += (long) sign * line.json().length();
    }

    boolean exceeds(double part) {
      return entries > STREAM_ENTRIES * part || chars > STREAM_CHARS * part;
    }
  }

  long chars() {
    return chars;
  }

  void add(JournalLine line) {
    lines.add(line);
    chars += line.json().length();
    if (!line.isExpendable()) {
      return;
    }
    Share share = shares.computeIfAbsent(line.stream(), stream -> new Share());
    share.count(line, 1);
    if (share.exceeds(1)) {
      dropOldest(line.stream(), share, JournalLine::isDelta);
      dropOldest(line.stream(), share, any -> true);
      mergeTombstones(line.stream());
    }
  }

  /** Forgets the first {@code count} lines. */
  void removeFirst(int count) {
    List<JournalLine> kept = new ArrayList<>(lines.subList(count, lines.size()));
    lines.clear();
    shares.clear();
    chars = 0;
    kept.forEach(this::add);
  }

  /** Drops a stream's oldest lines until a quarter of its limit is free, so this is rare. */
  private void dropOldest(String stream, Share share, Predicate<JournalLine> which) {
    for (int at = 0; at < lines.size() && share.exceeds(0.75); at++) {
      JournalLine line = lines.get(at);
      if (line.stream().equals(stream) && line.isExpendable() && which.test(line)) {
        share.count(line, -1);
        lines.set(at, line.tombstone());
      }
    }
  }

  /** Merges adjacent gaps into the last one, which a reader at any of them will still reach. */
  private void mergeTombstones(String stream) {
    boolean beforeGap = false;
    for (int at = lines.size() - 1; at >= 0; at--) {
      JournalLine line = lines.get(at);
      if (line.stream().equals(stream)) {
        if (beforeGap && line.isGap() && !line.damaged()) {
          lines.set(at, null);
        }
        beforeGap = line.isGap();
      }
    }
    lines.removeIf(Objects::isNull);
    chars = lines.stream().mapToLong(line -> line.json().length()).sum();
  }
}
