package app.holdfast.stream.core.journal;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Press;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * One account's presses that its server does not have yet. The journal cannot stand in for this,
 * because it forgets what the app has stored, delivered or not. The file goes when it is empty.
 */
public final class Outbox {
  private static final int VERSION = 1;

  private final File file;
  private final Disk disk;
  private final Journal journal;
  private final BiConsumer<String, Throwable> warn;
  private final Map<String, Press> presses = new LinkedHashMap<>();
  private boolean saved = true;

  public Outbox(File file, Disk disk, Journal journal, BiConsumer<String, Throwable> warn) {
    this.file = file;
    this.disk = disk;
    this.journal = journal;
    this.warn = warn;
    for (Press press : Json.parse(Disk.read(file)).list("presses", Press::from)) {
      presses.put(press.key(), press);
    }
  }

  /** Oldest first. */
  public List<Press> all() {
    return new ArrayList<>(presses.values());
  }

  /** False while a full disk keeps some press in memory only. */
  public boolean isSaved() {
    return saved;
  }

  /**
   * Stores a press, unless it repeats one. Returns the one that counts, or null if that has been
   * delivered already.
   */
  public Press add(Press press) {
    String key = press.key();
    if (!presses.containsKey(key) && !journal.notified.has(key)) {
      // The app learns of a message from the journal, so that must have it before it can leave.
      if (press instanceof Press.FollowUp message) {
        journal.append(message.toEntry());
        journal.flush();
      }
      presses.put(key, press);
      save();
      // A second Stop does no harm, and a session's may mean a later run.
      if (!press.isStop()) {
        journal.notified.add(key);
        journal.commit();
      }
    }
    return presses.get(key);
  }

  public void remove(Press press) {
    presses.remove(press.key());
    save();
  }

  public void wipe() {
    presses.clear();
    save();
  }

  private void save() {
    List<Json> list = presses.values().stream().map(Press::toJson).collect(Collectors.toList());
    try {
      if (list.isEmpty()) {
        file.delete();
      } else {
        disk.replace(file, Json.of("version", VERSION, "presses", list).toBytes());
      }
      saved = true;
    } catch (IOException full) {
      saved = false;
      warn.accept("Cannot write the outbox", full);
    }
  }
}
