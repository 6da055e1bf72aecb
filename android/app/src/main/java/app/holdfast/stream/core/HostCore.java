package app.holdfast.stream.core;

import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.model.AttachmentStore;
import app.holdfast.stream.core.model.Button;
import app.holdfast.stream.core.model.Clock;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Platform;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.SharedFile;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.Vault;
import app.holdfast.stream.core.notify.Notifier;
import app.holdfast.stream.core.notify.ServiceGovernor;
import app.holdfast.stream.core.notify.Watchdog;
import app.holdfast.stream.core.push.Subscriptions;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import okhttp3.OkHttpClient;
import org.json.JSONObject;

/** The host: one for each process. It outlives the activity, the plugin and the service. */
public final class HostCore implements Host {
  private final Loop loop;
  private final Environment environment;
  private final Accounts accounts;
  private final ServiceGovernor governor;
  private final Watchdog watchdog;
  private final DeliveryJob job;
  private final Subscriptions push;
  private final PluginCalls calls;
  private final Executor files = Executors.newSingleThreadExecutor();

  /** {@code folder} must be one that is not backed up. */
  public HostCore(File folder, Platform platform, Clock clock) {
    this(folder, platform, clock, new Disk(), new OkHttpClient.Builder());
  }

  HostCore(File folder, Platform platform, Clock clock, Disk disk, OkHttpClient.Builder client) {
    loop = new Loop(clock, platform, this::runDueSteps);
    environment =
        new Environment(
            loop,
            platform,
            Endpoint.client(client),
            new AttachmentStore(new File(folder, "attachments")));
    Vault vault = new Vault(new File(folder, "vault"), disk, platform);
    accounts = new Accounts(environment, disk, vault, folder);
    governor = new ServiceGovernor(environment, disk, new File(folder, "service.json"));
    watchdog = new Watchdog(environment);
    job = new DeliveryJob(loop);
    push = new Subscriptions(environment, vault, accounts::announce);
    calls = new PluginCalls(environment, accounts, governor, push, files);
    loop.post(governor::load);
  }

  @Override
  public CompletableFuture<JSONObject> call(String method, JSONObject options) {
    CompletableFuture<JSONObject> result = new CompletableFuture<>();
    loop.post(
        () -> {
          try {
            calls.call(method, new Json(options), result);
          } catch (IllegalArgumentException | GeneralSecurityException | IOException refusal) {
            result.completeExceptionally(refusal);
          } catch (RuntimeException bug) {
            result.completeExceptionally(bug);
            throw bug;
          }
        });
    return result;
  }

  @Override
  public void setForeground(boolean foreground) {
    loop.post(
        () -> {
          environment.foreground = foreground;
          accounts.all().forEach(Account::advance);
          if (foreground) {
            governor.allowStart(false);
            environment.platform.withdraw(Notifier.COME_BACK);
            environment.withdrawVisible();
            for (Account account : accounts.all()) {
              account.retryNow(false);
              environment.hints.send("journalAdvanced", account.id());
            }
            environment.hints.send("shared", null);
            environment.hints.send("tapped", null);
          }
        });
  }

  @Override
  public void onNetworkChanged(boolean online) {
    loop.post(
        () -> {
          environment.online = online;
          accounts.all().forEach(Account::networkChanged);
          environment.http.connectionPool().evictAll();
          environment.changed();
        });
  }

  @Override
  public void onServiceLost() {
    loop.post(() -> governor.interrupt(Notice.Reason.REFUSED));
  }

  @Override
  public void onServiceTimedOut() {
    loop.post(() -> governor.interrupt(Notice.Reason.TIMEOUT));
  }

  @Override
  public CompletableFuture<Void> onAlarm() {
    return settled(() -> {});
  }

  @Override
  public CompletableFuture<Void> onAction(String action, String typed) {
    boolean blank = typed != null && typed.trim().isEmpty();
    return settled(
        blank ? () -> {} : () -> press(governor.meaningOf(action, accounts.work()), typed));
  }

  private void press(Button button, String typed) {
    // The job comes first, so that it finds the press even if this process dies just after storing.
    if (!job.isRunning()) {
      environment.platform.scheduleDelivery();
    }
    for (Press press : button.presses()) {
      accounts.take(typed == null ? press : press.withText(typed.trim()));
      governor.allowStart(press instanceof Press.FollowUp);
    }
    if (button.tag() != null) {
      environment.platform.withdraw(button.tag());
    }
  }

  @Override
  public CompletableFuture<Boolean> onDeliveryJob() {
    CompletableFuture<Boolean> again = new CompletableFuture<>();
    loop.post(
        () -> {
          job.begin(again);
          accounts.wakeToDeliver();
        });
    return again;
  }

  @Override
  public void onDeliveryJobStopped() {
    loop.post(() -> job.end(true));
  }

  @Override
  public CompletableFuture<Void> onPush(Distributors.Signal signal) {
    return settled(() -> push.receive(signal));
  }

  @Override
  public void onTapped(Target target) {
    loop.post(
        () -> {
          calls.tap = target.toJson();
          environment.hints.send("tapped", null);
        });
  }

  @Override
  public CompletableFuture<Void> onShared(String text, List<SharedFile> shared) {
    return CompletableFuture.supplyAsync(() -> environment.attachments.receive(text, shared), files)
        .thenCompose(
            content ->
                settled(
                    () -> {
                      calls.shared = content;
                      environment.hints.send("shared", null);
                    }));
  }

  /** Completes once a step has run, and all that it set off. */
  private CompletableFuture<Void> settled(Runnable step) {
    CompletableFuture<Void> result = new CompletableFuture<>();
    loop.post(step);
    loop.post(() -> result.complete(null));
    return result;
  }

  /** Runs after every job: accounts take their steps, and then the service follows their work. */
  private void runDueSteps() {
    for (boolean changed = true; changed; ) {
      accounts.all().forEach(Account::runDueSteps);
      if (!accounts.isDelivering()) {
        job.end(false);
      }
      governor.update(accounts.work(), accounts::flush);
      boolean suspended = !environment.foreground && !governor.isRunning() && !job.isRunning();
      changed = suspended != environment.suspended;
      environment.suspended = suspended;
      if (changed) {
        accounts.all().forEach(account -> account.retryNow(suspended));
        accounts.flush();
      }
    }
    accounts.keepRefreshedTokens();
    if (governor.isRunning() && !environment.foreground) {
      watchdog.watch(accounts.work());
    } else {
      watchdog.rest();
    }
  }
}
