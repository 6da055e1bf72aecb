package app.holdfast.stream.core;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.journal.Outbox;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.notify.Notifier;
import java.io.File;
import java.util.function.BiConsumer;

/** What an account has that needs no credentials. A press or a push can open it first. */
record AccountFiles(Journal journal, Outbox outbox, Notifier notifier) {
  static AccountFiles open(
      String serverId, Environment environment, Disk disk, File journalFolder, File outboxFile) {
    BiConsumer<String, Throwable> warn = environment.platform::warn;
    Journal journal = new Journal(journalFolder, disk, environment.loop.clock.wall(), warn);
    Notifier notifier = new Notifier(environment, journal, serverId);
    notifier.markPosted();
    return new AccountFiles(journal, new Outbox(outboxFile, disk, journal, warn), notifier);
  }

  void wipe() {
    notifier.withdraw(any -> true);
    outbox.wipe();
    journal.wipe();
  }
}
