package app.holdfast.stream.core.model;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import okio.Buffer;
import okio.BufferedSource;
import okio.Okio;
import okio.Source;

/** The files of messages. Its methods block, so they run on a worker thread. */
public final class AttachmentStore {
  private static final long LARGEST_BYTES = 25L << 20;
  private static final long PIECE_BYTES = 64 << 10;
  private static final int MOST_SHARED = 20;

  private final File folder;

  public AttachmentStore(File folder) {
    this.folder = folder;
  }

  public File fileOf(String id) {
    return new File(folder, Disk.checkName(id));
  }

  public void write(String id, long offset, byte[] bytes, boolean last) throws IOException {
    folder.mkdirs();
    try (RandomAccessFile out = new RandomAccessFile(fileOf(id), "rw")) {
      out.seek(offset);
      out.write(bytes);
      if (last) {
        out.getFD().sync();
      }
    }
  }

  /** Copies a source to a file, whole or not at all. Returns false if it is past the limit. */
  public static boolean save(Source source, File file, Runnable onBytes) throws IOException {
    file.getParentFile().mkdirs();
    // If the process dies, this is left under a name that no message has, and is pruned.
    File partial = new File(file.getParentFile(), UUID.randomUUID() + ".part");
    try (FileOutputStream out = new FileOutputStream(partial)) {
      Buffer piece = new Buffer();
      for (long size = 0; source.read(piece, PIECE_BYTES) >= 0; piece.writeTo(out)) {
        onBytes.run();
        size += piece.size();
        if (size > LARGEST_BYTES) {
          return false;
        }
      }
      out.getFD().sync();
      if (!partial.renameTo(file)) {
        throw new IOException("Cannot rename " + partial.getName());
      }
      return true;
    } finally {
      partial.delete();
    }
  }

  /** Deletes the files older than a day that are not listed. */
  public void prune(List<String> keep, long wallClock) {
    for (File file : Disk.list(folder)) {
      if (!keep.contains(file.getName())
          && file.lastModified() < wallClock - TimeUnit.DAYS.toMillis(1)) {
        file.delete();
      }
    }
  }

  /** Copies what another app shared, and describes it as the plugin's {@code SharedContent}. */
  public Json receive(String text, List<SharedFile> files) {
    List<Json> kept = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (SharedFile shared : files.subList(0, Math.min(files.size(), MOST_SHARED))) {
      String id = UUID.randomUUID().toString();
      try (BufferedSource source = Okio.buffer(Okio.source(shared.open()))) {
        if (source.request(LARGEST_BYTES + 1)) {
          throw new IOException("Too large");
        }
        byte[] bytes = source.readByteArray();
        write(id, 0, bytes, true);
        String type = shared.type();
        Json file = Json.of("id", id, "name", shared.name(), "size", bytes.length);
        kept.add(file.put("type", type == null ? "" : type));
      } catch (IOException | RuntimeException unusable) {
        refused.add(shared.name());
      }
    }
    return Json.of("text", text, "attachments", kept, "refused", refused);
  }
}
