package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * What has arrived for one account and is not yet in the app's database. Entries wait in memory,
 * and the files are always a prefix of them. No failure of the disk gets out of this class.
 */
public final class Journal {
  static final String EVERY_STREAM = "*";
  private static final int PAGE_ENTRIES = 200;
  private static final int PAGE_CHARS = 256 << 10;
  private static final long COMPACT_BYTES = 1 << 20;

  public final JournalMeta meta;
  public final NotifiedMarks notified;
  private final JournalFiles files;
  private final BiConsumer<String, Throwable> warn;
  private final Backlog backlog = new Backlog();
  private final String epoch = UUID.randomUUID().toString();
  private final List<Runnable> awaitingDurability = new ArrayList<>();
  private long seq;

  /** The last sequence number of this epoch that is on disk or acknowledged. */
  private long durableSeq;

  private Position lastRead;

  public Journal(File folder, Disk disk, long wallClock, BiConsumer<String, Throwable> warn) {
    this.warn = warn;
    files = new JournalFiles(folder, disk, wallClock);
    meta = files.meta;
    notified = files.notified;
    boolean torn =
        files.load(
            line -> {
              if (meta.watermark == null || compare(line.position(), meta.watermark) > 0) {
                backlog.add(line);
              }
            });
    if (torn) {
      append(JournalLine.gap(EVERY_STREAM));
    }
  }

  public void append(Json entry) {
    if (seq == 0) {
      // Record the epoch first, so that its positions can be ordered even if its lines are lost.
      meta.epochs.put(epoch, 0L);
      saveMeta();
    }
    backlog.add(JournalLine.of(epoch, ++seq, entry, false));
  }

  public List<JournalLine> lines() {
    return backlog.lines;
  }

  /** One stream's unacknowledged lines. */
  public List<JournalLine> linesOf(String stream) {
    return lines().stream()
        .filter(line -> line.stream().equals(stream))
        .collect(Collectors.toList());
  }

  /** Whether a request's end is journaled, and not yet acknowledged. */
  public boolean hasEnded(String requestId) {
    return linesOf(requestId).stream().anyMatch(JournalLine::endsRequest);
  }

  /** Whether a request was typed into a notification, and the app has yet to store it. */
  public boolean hasMessage(String requestId) {
    return linesOf(requestId).stream().anyMatch(line -> line.kind().equals("message"));
  }

  /** Whether any stream may have lost a line to a damaged file. */
  public boolean isDamaged() {
    return lines().stream().anyMatch(line -> line.damaged() || line.stream().equals(EVERY_STREAM));
  }

  /** Null when everything is acknowledged. */
  public Position head() {
    return lines().isEmpty() ? null : lines().get(lines().size() - 1).position();
  }

  /** How many lines the app has not read. */
  public int unread() {
    return lines().size() - countThrough(lastRead);
  }

  public boolean isDirty() {
    return durableSeq < seq;
  }

  /** Runs a job once every appended entry is on disk or in the app's database. */
  public void whenDurable(Runnable job) {
    awaitingDurability.add(job);
    commit();
  }

  /** Writes the lines that wait. */
  public void flush() {
    if (isDirty()) {
      try {
        files.append(epoch, linesAfter(durableSeq));
        durableSeq = seq;
        compact();
      } catch (IOException full) {
        warn.accept("Cannot write the journal", full);
      }
    }
    releaseWaiting();
  }

  /** Flushes, and records how far the file reaches, so that losing its tail cannot go unnoticed. */
  public void commit() {
    flush();
    saveMeta();
  }

  /** A page of the entries after one position and through another. Either may be null. */
  public Json read(Position after, Position through) {
    List<JournalLine> lines = lines();
    int at = countThrough(after);
    int limit =
        Math.min(isKnown(through) ? countThrough(through) : lines.size(), at + PAGE_ENTRIES);
    List<Json> entries = new ArrayList<>();
    // The reader names an epoch that was never recorded, so it may already have the older lines.
    boolean doubtful =
        after != null && !isKnown(after) && at < limit && !lines.get(at).epoch().equals(epoch);
    for (int chars = 0; at < limit && chars < PAGE_CHARS; at++) {
      JournalLine line = lines.get(at);
      if (line.damaged() || (doubtful && entries.isEmpty())) {
        entries.add(JournalLine.gap(EVERY_STREAM));
      }
      entries.add(Json.parse(line.json()));
      chars += line.json().length();
      lastRead = line.position();
    }
    Json last = entries.isEmpty() ? null : lastRead.toJson();
    return Json.of("entries", entries, "last", last, "more", at < lines.size());
  }

  public void acknowledge(Position through) {
    if (!isKnown(through) || (meta.watermark != null && compare(through, meta.watermark) <= 0)) {
      return;
    }
    backlog.removeFirst(countThrough(through));
    meta.watermark = through;
    List<String> order = new ArrayList<>(meta.epochs.keySet());
    List<String> spent = new ArrayList<>(order.subList(0, order.indexOf(through.epoch())));
    meta.epochs.keySet().removeAll(spent);
    if (through.epoch().equals(epoch)) {
      durableSeq = Math.max(durableSeq, through.seq());
    } else if (lines().isEmpty() || !lines().get(0).epoch().equals(through.epoch())) {
      spent.add(through.epoch());
    }
    if (saveMeta()) {
      spent.forEach(files::delete);
      compact();
    }
    releaseWaiting();
  }

  private boolean saveMeta() {
    try {
      files.saveMeta();
      return true;
    } catch (IOException full) {
      warn.accept("Cannot write the journal's metadata", full);
      return false;
    }
  }

  /** Reserves disk space for the notified marks before the disk can fill up. */
  public void reserveMarks() {
    try {
      notified.save();
    } catch (IOException full) {
      warn.accept("Cannot write the notified marks", full);
    }
  }

  public void wipe() {
    files.wipe();
  }

  /** Rewrites the file once most of it is acknowledged or dropped. */
  private void compact() {
    if (files.length() == 0
        || (!lines().isEmpty() && files.length() < COMPACT_BYTES + 4 * backlog.chars())) {
      return;
    }
    try {
      files.rewrite(epoch, linesAfter(0));
      durableSeq = seq;
    } catch (IOException full) {
      warn.accept("Cannot compact the journal", full);
    }
  }

  private void releaseWaiting() {
    if (!isDirty()) {
      List<Runnable> jobs = new ArrayList<>(awaitingDurability);
      awaitingDurability.clear();
      jobs.forEach(Runnable::run);
    }
  }

  private List<JournalLine> linesAfter(long ownSeq) {
    return lines().subList(countThrough(new Position(epoch, ownSeq)), lines().size());
  }

  private boolean isKnown(Position position) {
    return position != null && meta.epochs.containsKey(position.epoch());
  }

  /** How many lines are at or before a position: none, if its epoch is unknown. */
  private int countThrough(Position position) {
    int low = 0;
    int high = isKnown(position) ? lines().size() : 0;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(lines().get(middle).position(), position) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int compare(Position a, Position b) {
    if (a.epoch().equals(b.epoch())) {
      return Long.compare(a.seq(), b.seq());
    }
    List<String> order = new ArrayList<>(meta.epochs.keySet());
    return Integer.compare(order.indexOf(a.epoch()), order.indexOf(b.epoch()));
  }
}
