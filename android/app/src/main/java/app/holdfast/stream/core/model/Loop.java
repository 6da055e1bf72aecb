package app.holdfast.stream.core.model;

import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that owns the host's state. An executor's delays stand still while the CPU sleeps,
 * so timers keep their deadlines in {@link Clock#elapsed} time.
 */
public final class Loop {
  public final Clock clock;
  private final Platform platform;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, job -> new Thread(job, "stream-host"));
  private final TreeSet<Timer> timers =
      new TreeSet<>(
          Comparator.comparingLong((Timer timer) -> timer.due)
              .thenComparingLong(timer -> timer.order));
  private final Runnable afterEach;
  private ScheduledFuture<?> wakeUp;
  private long timersSet;

  /** {@code afterEach} runs after every job, when the state is at rest. */
  public Loop(Clock clock, Platform platform, Runnable afterEach) {
    this.clock = clock;
    this.platform = platform;
    this.afterEach = afterEach;
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Runs a job on the thread, then the timers that are due. Exceptions are only logged. */
  public void post(Runnable job) {
    thread.execute(() -> turn(job));
  }

  /** When the next timer is due, or {@link Long#MAX_VALUE}. */
  public long nextDeadline() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.first().due;
  }

  public Timer timer() {
    return new Timer();
  }

  private void turn(Runnable job) {
    guard(job);
    while (nextDeadline() <= clock.elapsed()) {
      Timer timer = timers.first();
      Runnable due = timer.job;
      timer.clear();
      guard(due);
    }
    guard(afterEach);
    if (wakeUp != null) {
      wakeUp.cancel(false);
    }
    if (!timers.isEmpty()) {
      wakeUp =
          thread.schedule(
              () -> turn(() -> {}), nextDeadline() - clock.elapsed(), TimeUnit.MILLISECONDS);
    }
  }

  private void guard(Runnable job) {
    try {
      job.run();
    } catch (RuntimeException | Error bug) {
      // The executor would swallow it, and skip the rest of the turn.
      platform.warn("A job failed", bug);
    }
  }

  /** One deadline that can be moved or called off. */
  public final class Timer {
    private long due;
    private long order;
    private Runnable job;

    public boolean pending() {
      return job != null;
    }

    public void set(long millis, Runnable job) {
      clear();
      this.due = clock.elapsed() + millis;
      this.order = ++timersSet;
      this.job = job;
      timers.add(this);
    }

    /** Keeps an earlier deadline, if there is one. */
    public void setIfClear(long millis, Runnable job) {
      if (!pending()) {
        set(millis, job);
      }
    }

    public void clear() {
      timers.remove(this);
      job = null;
    }
  }
}
