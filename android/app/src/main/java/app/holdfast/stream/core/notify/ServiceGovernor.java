package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Platform;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.UserAction;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Decides when the foreground service runs.
 *
 * <pre>
 * app         work   mode      connections
 * foreground  none   plain     the session socket, if any
 * either      some   service   open
 * foreground  some   plain     open, if the service was interrupted
 * background  else   stopped   closed
 * </pre>
 */
public final class ServiceGovernor {

  private static final long IDLE_LIMIT_MS = TimeUnit.MINUTES.toMillis(30);
  private static final long UPDATE_MS = 3_000;

  private final Environment environment;
  private final Platform platform;
  private final Disk disk;
  private final File record;
  private final Loop.Timer idleLimit;
  private final Loop.Timer throttle;
  private boolean running;

  /** The user has just done something, which is when Android allows a start from the background. */
  private boolean startAllowed;

  /** Why the service ended with work left, or null. It does not restart while this is set. */
  private Notice.Reason interruption;

  private boolean comeBackDue;
  private ServiceNotification shown;

  /** The last time that there was work other than unanswered asks. */
  private long lastBusy;

  private long alarm = Long.MAX_VALUE;

  public ServiceGovernor(Environment environment, Disk disk, File record) {
    this.environment = environment;
    this.disk = disk;
    this.record = record;
    platform = environment.platform;
    idleLimit = environment.loop.timer();
    throttle = environment.loop.timer();
  }

  /** Android's daily budget outlasts the process, so that reason is read back. */
  public void load() {
    interruption =
        "timeout".equals(Json.parse(Disk.read(record)).string("interruption"))
            ? Notice.Reason.TIMEOUT
            : null;
  }

  public boolean isRunning() {
    return running;
  }

  /** The plugin's {@code ServiceInterruption}, or null. */
  public String interruption() {
    return interruption == null ? null : interruption.name().toLowerCase(Locale.ROOT);
  }

  /** Lets the service start, since the user has acted. Only new work lifts a timeout. */
  public void allowStart(boolean newWork) {
    startAllowed = true;
    if (newWork || interruption != Notice.Reason.TIMEOUT) {
      setInterruption(null);
    }
  }

  /** The service is ending with work left. */
  public void interrupt(Notice.Reason reason) {
    if (running) {
      setInterruption(reason);
      comeBackDue = true;
    }
  }

  /** Starts, updates or stops the service. {@code flush} runs before it stops. */
  public void update(List<ServiceJob> work, Runnable flush) {
    long now = environment.loop.clock.elapsed();
    Set<String> asking =
        work.stream().filter(ServiceJob::isAsking).map(ServiceJob::tag).collect(Collectors.toSet());
    if (!running) {
      environment.contact();
    }
    if (!running || !work.stream().map(ServiceJob::tag).allMatch(asking::contains)) {
      lastBusy = now;
    }
    long idleDeadline = Math.min(lastBusy, environment.lastContact) + IDLE_LIMIT_MS;
    if (idleDeadline <= now && !work.isEmpty()) {
      interrupt(lastBusy < now ? Notice.Reason.UNANSWERED : Notice.Reason.NO_CONTACT);
    }

    boolean wanted =
        !work.isEmpty()
            && interruption == null
            && (running || startAllowed || environment.foreground);
    startAllowed = false;
    if (comeBackDue && !work.isEmpty() && !environment.foreground) {
      platform.show(
          new Notice.ComeBack(Notifier.COME_BACK, work.get(0).subject().target(), interruption));
    }
    // In the foreground the work goes on, so the notice is due when the app is left.
    comeBackDue = interruption != null && environment.foreground;
    if (wanted) {
      idleLimit.set(idleDeadline - now, () -> {});
      show(describe(work));
    } else if (running) {
      stop(flush);
    }
  }

  /** Keeps the alarm at or before the next deadline, so that a sleeping CPU is woken for it. */
  public void updateAlarm() {
    long next =
        running && !environment.foreground ? environment.loop.nextDeadline() : Long.MAX_VALUE;
    if (next == Long.MAX_VALUE && alarm != Long.MAX_VALUE) {
      platform.cancelAlarm();
      alarm = next;
    } else if (next < alarm
        || (next != Long.MAX_VALUE && alarm <= environment.loop.clock.elapsed())) {
      platform.setAlarm(next);
      alarm = next;
    }
  }

  private void show(ServiceNotification ongoing) {
    if (!running) {
      running = true;
      shown = ongoing;
      environment.wakeLock.allow(true);
      environment.wakeLock.holdToConnect();
      platform.startService(ongoing);
      environment.changed();
    } else if (!ongoing.equals(shown)
        && (!throttle.pending() || !ongoing.stop().equals(shown.stop()))) {
      shown = ongoing;
      platform.updateService(ongoing);
      throttle.set(UPDATE_MS, () -> {});
    }
  }

  private void stop(Runnable flush) {
    flush.run();
    running = false;
    idleLimit.clear();
    throttle.clear();
    platform.stopService();
    environment.wakeLock.allow(false);
    environment.changed();
  }

  private void setInterruption(Notice.Reason reason) {
    if (reason == interruption) {
      return;
    }
    interruption = reason;
    environment.changed();
    try {
      disk.replace(record, Json.of("version", 1, "interruption", interruption()).toBytes());
    } catch (IOException full) {
      platform.warn("Cannot record why the service stopped", full);
    }
  }

  private static ServiceNotification describe(List<ServiceJob> work) {
    ServiceJob lead = work.stream().filter(ServiceJob::isAsking).findFirst().orElse(work.get(0));
    int count = (int) work.stream().map(ServiceJob::tag).distinct().count();
    List<UserAction> stops =
        work.stream().map(ServiceJob::stop).filter(Objects::nonNull).collect(Collectors.toList());
    return new ServiceNotification(
        count,
        lead.subject().target(),
        Notifier.shorten(lead.subject().title()),
        lead.status(),
        lead.step(),
        UserAction.encode(stops));
  }
}
