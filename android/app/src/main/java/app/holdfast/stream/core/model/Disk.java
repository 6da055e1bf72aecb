package app.holdfast.stream.core.model;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import okio.BufferedSource;
import okio.Okio;

/** Every durable write that the host makes. Tests count them and make them fail. */
public class Disk {
  /** Writes at {@code offset}, over anything that a failed write left there, and syncs. */
  public void append(File file, long offset, byte[] bytes) throws IOException {
    file.getParentFile().mkdirs();
    try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
      out.setLength(offset);
      out.seek(offset);
      out.write(bytes);
      out.getFD().sync();
    }
  }

  /** Writes from the start without truncating, so the file keeps the space that it has. */
  public void overwrite(File file, byte[] bytes) throws IOException {
    file.getParentFile().mkdirs();
    try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
      out.write(bytes);
      out.getFD().sync();
    }
  }

  /** Replaces a file whole, or leaves it as it was. */
  public final void replace(File file, byte[] bytes) throws IOException {
    File temporary = new File(file.getPath() + ".tmp");
    append(temporary, 0, bytes);
    if (!temporary.renameTo(file)) {
      throw new IOException("Cannot rename " + temporary.getName());
    }
  }

  public static String read(File file) {
    return new String(readBytes(file), StandardCharsets.UTF_8);
  }

  /** Empty if the file is missing or cannot be read. */
  public static byte[] readBytes(File file) {
    try (BufferedSource source = Okio.buffer(Okio.source(file))) {
      return source.readByteArray();
    } catch (IOException unreadable) {
      return new byte[0];
    }
  }

  public static List<File> list(File folder) {
    File[] files = folder.listFiles();
    return files == null ? new ArrayList<>() : new ArrayList<>(Arrays.asList(files));
  }

  /** A file's name from outside, which must not be a path. */
  public static String checkName(String name) {
    if (!name.matches("[\\w-]{1,100}")) {
      throw new IllegalArgumentException("Not an id");
    }
    return name;
  }
}
