package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Platform;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the one alarm, which wakes a sleeping CPU so that the loop's timers can run. Doze allows
 * about seven an hour, so they are saved for when something is wrong:
 *
 * <pre>
 * every connection is live    11 minutes off, and moved on shortly before it would go off
 * otherwise                   after 30 s, doubling up to the same 11 minutes
 * </pre>
 */
public final class Watchdog {
  private static final long LONGEST_MS = TimeUnit.MINUTES.toMillis(11);
  private static final long FIRST_MS = 30_000;

  /** A live connection brings a heartbeat within this time, and so a chance to move the alarm. */
  private static final long MARGIN_MS = 45_000;

  private static final long NONE = Long.MAX_VALUE;

  private final Loop loop;
  private final Platform platform;
  private long alarm = NONE;

  /** How many alarms have gone off since all was last well. */
  private int spent;

  public Watchdog(Environment environment) {
    loop = environment.loop;
    platform = environment.platform;
  }

  public void watch(List<ServiceJob> work) {
    long now = loop.clock.elapsed();
    if (alarm <= now) {
      alarm = NONE;
      spent++;
    }
    if (work.stream().allMatch(ServiceJob::live)) {
      spent = 0;
      if (alarm == NONE || alarm - now < MARGIN_MS) {
        set(now + LONGEST_MS);
      }
      return;
    }
    long pause = Math.max(FIRST_MS << Math.min(spent, 5), loop.nextDeadline() - now);
    long due = now + Math.min(pause, LONGEST_MS);
    if (due < alarm) {
      set(due);
    }
  }

  public void rest() {
    spent = 0;
    if (alarm != NONE) {
      alarm = NONE;
      platform.cancelAlarm();
    }
  }

  private void set(long at) {
    alarm = at;
    platform.setAlarm(at);
  }
}
