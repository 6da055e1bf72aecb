package app.holdfast.stream.core;

import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.ServerConfig;
import app.holdfast.stream.core.model.Vault;
import app.holdfast.stream.core.notify.ServiceJob;
import app.holdfast.stream.core.task.TaskNews;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The accounts. The app opens them, and with no app a press or the job does, from the vault. */
final class Accounts {
  private final Environment environment;
  private final Disk disk;
  private final Vault vault;
  private final File journals;
  private final File outboxes;
  private final Map<String, Account> open = new LinkedHashMap<>();
  private final Map<String, AccountFiles> files = new HashMap<>();

  /** The revision of each account's tokens that the vault was last given. */
  private final Map<String, Integer> keptRevisions = new HashMap<>();

  Accounts(Environment environment, Disk disk, Vault vault, File folder) {
    this.environment = environment;
    this.disk = disk;
    this.vault = vault;
    journals = new File(folder, "journals");
    outboxes = new File(folder, "outboxes");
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
    Account account =
        open.computeIfAbsent(
            config.serverId(), id -> new Account(config, environment, filesOf(id)));
    account.configure(config);
    updateVault(account);
  }

  /** Puts an account's settings and tokens in the vault, which from then on follows them. */
  void remember(String serverId) throws IOException {
    Endpoint endpoint = get(serverId).endpoint();
    vault.write(secretOf(serverId), endpoint.config.toJson(endpoint.token, endpoint.refreshToken));
  }

  /** The settings that the vault holds, or null. */
  Json remembered(String serverId) {
    return vault.read(secretOf(serverId));
  }

  /** A refresh token may work only once, so a new one is stored before the app has heard of it. */
  void keepRefreshedTokens() {
    for (Account account : all()) {
      if (account.endpoint().tokenRevision != keptRevisions.getOrDefault(account.id(), 0)) {
        updateVault(account);
      }
    }
  }

  void forget(String serverId) {
    Account account = open.remove(serverId);
    if (account != null) {
      account.close();
    }
    vault.delete(secretOf(serverId));
    filesOf(serverId).wipe();
    files.remove(serverId);
    keptRevisions.remove(serverId);
    environment.changed();
  }

  /** Stores a press, sets it off, and shows its receipt. */
  void take(Press pressed) {
    String serverId = pressed.serverId();
    if (isSignedOut(serverId)) {
      return;
    }
    AccountFiles own = filesOf(serverId);
    Account account = wake(serverId);
    boolean held = account != null && account.requests().containsKey(pressed.stream());
    // The receipt would take the place of the result.
    boolean late = !held && own.notifier().hasAnnounced(pressed.stream());
    Press press = late ? null : own.outbox().add(pressed);
    if (press == null) {
      return;
    }
    if (account != null) {
      account.deliveries.start();
    } else if (press instanceof Press.Control control) {
      own.journal().append(control.action().toEntry());
      own.journal().commit();
    }
    environment.hints.send("journalAdvanced", serverId);
    Notice.Delivery stored =
        account == null || account.needsSignIn() ? Notice.Delivery.KEPT : Notice.Delivery.WAITING;
    own.notifier().receipt(press, own.outbox().isSaved() ? stored : Notice.Delivery.UNSAVED);
  }

  /** Announces a push. That needs no credentials, no connection and no service. */
  void announce(String serverId, Json push) {
    if (!isSignedOut(serverId)) {
      TaskNews.announce(serverId, push, filesOf(serverId).notifier());
    }
    // The server is within reach, so a stream that is waiting to reconnect need not wait longer.
    if (open.containsKey(serverId)) {
      get(serverId).retryNow(false);
    }
  }

  /** Opens every account that has something to deliver, and ends their back-offs. */
  void wakeToDeliver() {
    Disk.list(outboxes).stream()
        .map(File::getName)
        .filter(name -> !name.endsWith(".tmp"))
        .forEach(this::wake);
    all().forEach(account -> account.retryNow(false));
  }

  boolean isDelivering() {
    return all().stream().anyMatch(account -> account.deliveries.isWaiting());
  }

  List<ServiceJob> work() {
    List<ServiceJob> work = new ArrayList<>();
    all().forEach(account -> account.addWork(work));
    return work;
  }

  void flush() {
    all().forEach(account -> account.journal().flush());
  }

  /** The open account, or null if the vault cannot open it. */
  private Account wake(String serverId) {
    Json settings = open.containsKey(serverId) ? null : remembered(serverId);
    if (settings != null) {
      configure(ServerConfig.from(settings));
    }
    return open.get(serverId);
  }

  /** A secret that could not be read is left alone, in case the Keystore recovers. */
  private void updateVault(Account account) {
    keptRevisions.put(account.id(), account.endpoint().tokenRevision);
    try {
      if (vault.isOpen(secretOf(account.id()))) {
        remember(account.id());
      }
    } catch (IOException full) {
      environment.platform.warn("Cannot update the vault", full);
    }
  }

  /** Such an account has no folder, and must not get a new one. */
  private boolean isSignedOut(String serverId) {
    return !open.containsKey(serverId)
        && !new File(journals, Disk.checkName(serverId)).isDirectory();
  }

  private AccountFiles filesOf(String serverId) {
    return files.computeIfAbsent(
        Disk.checkName(serverId),
        id ->
            AccountFiles.open(
                id, environment, disk, new File(journals, id), new File(outboxes, id)));
  }

  private static String secretOf(String serverId) {
    return "account-" + serverId;
  }
}
