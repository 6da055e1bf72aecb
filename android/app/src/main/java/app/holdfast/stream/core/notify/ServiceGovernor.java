package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Button;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Platform;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Target;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
  private static final long UPDATE_MS = 5_000;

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
      Target target = work.get(0).subject().target();
      String stop = stopAll(work, Notifier.COME_BACK);
      platform.show(new Notice.ComeBack(Notifier.COME_BACK, target, interruption, stop));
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

  /**
   * What a press on a button means. The throttle can leave the service's Stop behind, and it must
   * not miss a follow-up that has been sent since.
   */
  public Button meaningOf(String action, List<ServiceJob> work) {
    Button pressed = Button.decode(action);
    if (!running || !action.equals(shown.stop())) {
      return pressed;
    }
    Set<String> tags =
        pressed.presses().stream()
            .map(each -> each.subject().target().tag())
            .collect(Collectors.toSet());
    Map<String, Press> stops = new LinkedHashMap<>();
    pressed.presses().forEach(stop -> stops.put(stop.key(), stop));
    stopsOf(work.stream().filter(job -> tags.contains(job.tag())))
        .forEach(stop -> stops.put(stop.key(), stop));
    return new Button(null, new ArrayList<>(stops.values()));
  }

  private void show(ServiceNotification ongoing) {
    if (!running) {
      running = true;
      shown = ongoing;
      environment.wakeLock.allow(true);
      environment.wakeLock.holdToConnect();
      platform.startService(ongoing);
      platform.withdraw(Notifier.COME_BACK);
      throttle.set(UPDATE_MS, () -> {});
      environment.changed();
    } else if (!throttle.pending() && !ongoing.equals(shown)) {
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
    return new ServiceNotification(
        count,
        lead.subject().target(),
        Notifier.shorten(lead.subject().title()),
        lead.status(),
        lead.progress(),
        stopAll(work, null));
  }

  private static String stopAll(List<ServiceJob> work, String tag) {
    return new Button(tag, stopsOf(work.stream())).encode();
  }

  private static List<Press> stopsOf(Stream<ServiceJob> work) {
    return work.map(ServiceJob::stop).filter(Objects::nonNull).collect(Collectors.toList());
  }
}
