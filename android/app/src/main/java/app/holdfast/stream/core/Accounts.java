package app.holdfast.stream.core;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.ServerConfig;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.Notifier;
import app.holdfast.stream.core.notify.ServiceJob;
import app.holdfast.stream.core.session.FollowedSession;
import app.holdfast.stream.core.task.TaskLink;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The accounts. After a cold start, a button can open a journal before its account. */
final class Accounts {
  private final Environment environment;
  private final Disk disk;
  private final File folder;
  private final Map<String, Account> open = new LinkedHashMap<>();
  private final Map<String, Journal> journals = new HashMap<>();

  Accounts(Environment environment, Disk disk, File folder) {
    this.environment = environment;
    this.disk = disk;
    this.folder = folder;
  }

  Collection<Account> all() {
    return open.values();
  }

  Account get(String serverId) {
    Account account = open.get(serverId);
    if (account == null) {
      throw new IllegalArgumentException("Unknown server");
    }
    return account;
  }

  void configure(ServerConfig config) {
    open.computeIfAbsent(config.serverId(), id -> new Account(config, environment, journalOf(id)))
        .configure(config);
  }

  void forget(String serverId) {
    Account account = open.remove(serverId);
    if (account != null) {
      account.close();
    }
    journalOf(serverId).wipe();
    journals.remove(serverId);
    environment.changed();
  }

  /** Carries out a button's action. Returns false if it cannot be sent until the app opens. */
  boolean perform(UserAction action) {
    String serverId = action.serverId();
    Account account = open.get(serverId);
    if (account != null && account.perform(action)) {
      return !account.needsSignIn();
    }
    String stream = action.stream();
    Journal journal = journalOf(serverId);
    if (action.answer() != null) {
      String askId = action.answer().askId();
      new Notifier(environment, journal, serverId)
          .withdrawAsk(
              FollowedSession.idOf(stream) == null ? TaskLink.askKey(stream, askId) : askId);
    }
    // An account that was signed out has no folder, and must not get a new one.
    if (!folderOf(serverId).isDirectory()) {
      return true;
    }
    journal.append(action.toEntry());
    journal.commit();
    environment.hints.send("journalAdvanced", serverId);
    return account != null;
  }

  List<ServiceJob> work() {
    List<ServiceJob> work = new ArrayList<>();
    all().forEach(account -> account.addWork(work));
    return work;
  }

  void flush() {
    all().forEach(account -> account.journal().flush());
  }

  private Journal journalOf(String serverId) {
    return journals.computeIfAbsent(
        serverId,
        id ->
            new Journal(
                folderOf(id), disk, environment.loop.clock.wall(), environment.platform::warn));
  }

  private File folderOf(String serverId) {
    return new File(folder, Disk.checkName(serverId));
  }
}
