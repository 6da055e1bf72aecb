package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import java.io.File;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okio.Buffer;

/** A journal's folder: {@code meta.json}, the notified marks, and a file for each epoch. */
final class JournalFiles {
  private static final long ORPHAN_MS = TimeUnit.HOURS.toMillis(24);
  private static final String SUFFIX = ".jsonl";

  final JournalMeta meta;
  final NotifiedMarks notified;
  private final File folder;
  private final Disk disk;

  private long length;

  private long lastSeq;

  JournalFiles(File folder, Disk disk, long wallClock) {
    this.folder = folder;
    this.disk = disk;
    this.meta = new JournalMeta(Disk.read(metaFile()));
    if (meta.version > JournalMeta.VERSION) {
      throw new IllegalStateException("The journal is from a newer version");
    }
    notified = new NotifiedMarks(folder, disk);
    meta.formerlyNotified.forEach(notified::add);
    List<File> files = Disk.list(folder);
    files.sort(Comparator.comparingLong(File::lastModified));
    for (File file : files) {
      String epoch = file.getName().replace(SUFFIX, "");
      if (meta.version == 0 && file.getName().endsWith(SUFFIX)) {
        meta.epochs.put(epoch, 0L);
      } else if (!meta.epochs.containsKey(epoch)
          && !file.equals(metaFile())
          && !file.getName().equals(NotifiedMarks.FILE_NAME)
          && file.lastModified() < wallClock - ORPHAN_MS) {
        file.delete();
      }
    }
  }

  /** Reads every stored line, oldest first. Returns whether lines may be missing at the end. */
  boolean load(Consumer<JournalLine> sink) {
    boolean damaged = meta.version == 0 && metaFile().exists();
    for (Map.Entry<String, Long> epoch : meta.epochs.entrySet()) {
      long previous = 0;
      for (String text : Disk.read(fileOf(epoch.getKey())).split("\n")) {
        Json line = JournalLine.decode(text);
        if (line == null || line.number("seq", 0) <= previous) {
          damaged |= !text.isEmpty();
          continue;
        }
        damaged |= line.number("prev", 0) != previous;
        previous = line.number("seq", 0);
        sink.accept(JournalLine.of(epoch.getKey(), previous, line.object("entry"), damaged));
        damaged = false;
      }
      boolean acknowledged =
          meta.watermark != null
              && meta.watermark.epoch().equals(epoch.getKey())
              && meta.watermark.seq() >= epoch.getValue();
      damaged |= previous < epoch.getValue() && !acknowledged;
    }
    return damaged;
  }

  /** The bytes in the current epoch's file. */
  long length() {
    return length;
  }

  /** Adds lines to the current epoch's file, with one write and one sync. */
  void append(String epoch, List<JournalLine> lines) throws IOException {
    byte[] bytes = encode(lines, lastSeq);
    disk.append(fileOf(epoch), length, bytes);
    length += bytes.length;
    written(epoch, lines);
  }

  /** Makes these lines the whole of the current epoch's file. If that fails, the old file stays. */
  void rewrite(String epoch, List<JournalLine> lines) throws IOException {
    byte[] bytes = encode(lines, 0);
    if (lines.isEmpty()) {
      fileOf(epoch).delete();
    } else {
      disk.replace(fileOf(epoch), bytes);
    }
    length = bytes.length;
    lastSeq = 0;
    written(epoch, lines);
  }

  /** The marks are saved first, because that works even on a full disk. */
  void saveMeta() throws IOException {
    notified.save();
    disk.replace(metaFile(), meta.encode());
  }

  void delete(String epoch) {
    fileOf(epoch).delete();
  }

  void wipe() {
    Disk.list(folder).forEach(File::delete);
    folder.delete();
  }

  private void written(String epoch, List<JournalLine> lines) {
    if (!lines.isEmpty()) {
      lastSeq = lines.get(lines.size() - 1).seq();
      meta.epochs.put(epoch, lastSeq);
    }
  }

  private static byte[] encode(List<JournalLine> lines, long after) {
    Buffer out = new Buffer();
    long previous = after;
    for (JournalLine line : lines) {
      out.writeUtf8(line.encode(previous));
      previous = line.seq();
    }
    return out.readByteArray();
  }

  private File metaFile() {
    return new File(folder, "meta.json");
  }

  private File fileOf(String epoch) {
    return new File(folder, epoch + SUFFIX);
  }
}
