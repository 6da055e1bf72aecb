package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import okio.ByteString;

/**
 * The last 512 results and asks that the user was told of, and presses that were taken, oldest
 * first, each as the first eight bytes of its key's SHA-256. The file never changes size and is
 * overwritten in place, for which neither ext4 nor F2FS needs free space. So a full disk cannot
 * make the host forget.
 */
public final class NotifiedMarks {
  static final String FILE_NAME = "notified.bin";
  private static final int SLOTS = 512;

  private final Deque<Long> marks = new ArrayDeque<>(Collections.nCopies(SLOTS, 0L));
  private final File file;
  private final Disk disk;
  private boolean unsaved;

  NotifiedMarks(File folder, Disk disk) {
    this.file = new File(folder, FILE_NAME);
    this.disk = disk;
    LongBuffer stored = ByteBuffer.wrap(Disk.readBytes(file)).asLongBuffer();
    unsaved = stored.remaining() < SLOTS;
    while (stored.hasRemaining()) {
      push(stored.get());
    }
  }

  /** False if the user has been told of this already. */
  public boolean add(String key) {
    if (has(key)) {
      return false;
    }
    push(markOf(key));
    unsaved = true;
    return true;
  }

  public boolean has(String key) {
    return marks.contains(markOf(key));
  }

  /** Writes the file if it is missing or behind. */
  void save() throws IOException {
    if (unsaved) {
      ByteBuffer out = ByteBuffer.allocate(SLOTS * Long.BYTES);
      marks.forEach(out::putLong);
      disk.overwrite(file, out.array());
      unsaved = false;
    }
  }

  private static long markOf(String key) {
    return ByteString.encodeUtf8(key).sha256().asByteBuffer().getLong();
  }

  private void push(long mark) {
    marks.remove();
    marks.add(mark);
  }
}
