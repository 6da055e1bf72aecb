package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Clock;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Platform;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.Sealer;
import app.holdfast.stream.core.model.ServiceNotification;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.json.JSONObject;

/**
 * A platform that only records what it is told, with a clock that can skip and a disk that can
 * fill.
 */
public class FakePhone extends Disk implements Platform, Clock {
  final List<Notice> notices = new CopyOnWriteArrayList<>();

  /** What is showing, by tag. Like Android's, it outlasts a process when a test hands it on. */
  final Map<String, Posted> shade = new ConcurrentHashMap<>();

  final FakeKeystore keystore;
  final FakeDistributor distributor = new FakeDistributor();
  final List<String> hints = new CopyOnWriteArrayList<>();
  final List<Long> wakeLocks = new CopyOnWriteArrayList<>();
  final List<Throwable> warnings = new CopyOnWriteArrayList<>();
  final AtomicLong shown = new AtomicLong();
  final AtomicLong skipped = new AtomicLong();
  final AtomicLong bytesWritten = new AtomicLong();
  final AtomicLong clockReads = new AtomicLong();
  final AtomicLong flushes = new AtomicLong();
  final AtomicLong alarmsSet = new AtomicLong();
  final AtomicLong alarmsFired = new AtomicLong();
  volatile ServiceNotification service;
  volatile boolean jobScheduled;
  volatile boolean wakeLockHeld;
  volatile Long alarm;
  public volatile boolean diskFull;
  volatile long wallOffset;

  /** Makes time pass only in skips. */
  volatile boolean clockStopped;

  private final long born = System.nanoTime();

  private long wakeLockMillis;
  private long wakeLockUntil;

  /** The Keystore's keys are kept in {@code folder}. */
  public FakePhone(File folder) {
    keystore = new FakeKeystore(new File(folder, "keystore"));
  }

  /** Lets time pass at once. */
  void skip(long millis) {
    skipped.addAndGet(millis);
    Long due = alarm;
    if (due != null && due <= elapsed()) {
      alarm = null;
      alarmsFired.incrementAndGet();
    }
  }

  /** How long the wake lock has been held in all, if its last hold runs out. */
  synchronized long wakeLockMillis() {
    return wakeLockMillis;
  }

  private synchronized void holdWakeLock(long millis) {
    long now = elapsed();
    wakeLockMillis += millis - Math.max(wakeLockUntil - now, 0);
    wakeLockUntil = now + millis;
  }

  /** Called after each change. {@code notice} is the one just shown, or null. */
  void changed(Notice notice) {}

  @Override
  public void append(File file, long offset, byte[] bytes) throws IOException {
    // A full disk takes what fits.
    super.append(file, offset, diskFull ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
    if (diskFull) {
      throw new IOException("No space left on device");
    }
    bytesWritten.addAndGet(bytes.length);
    flushes.addAndGet(file.getName().contains(".jsonl") ? 1 : 0);
  }

  @Override
  public void overwrite(File file, byte[] bytes) throws IOException {
    if (diskFull && bytes.length > file.length()) {
      throw new IOException("No space left on device");
    }
    super.overwrite(file, bytes);
    bytesWritten.addAndGet(bytes.length);
  }

  @Override
  public long elapsed() {
    clockReads.incrementAndGet();
    return (clockStopped ? 0 : (System.nanoTime() - born) / 1_000_000) + skipped.get();
  }

  @Override
  public long wall() {
    return System.currentTimeMillis() + skipped.get() + wallOffset;
  }

  @Override
  public void startService(ServiceNotification ongoing) {
    updateService(ongoing);
  }

  @Override
  public void updateService(ServiceNotification ongoing) {
    service = ongoing;
    changed(null);
  }

  @Override
  public void stopService() {
    updateService(null);
  }

  @Override
  public void show(Notice notice) {
    shown.incrementAndGet();
    notices.add(notice);
    shade.put(notice.tag(), Posted.of(notice));
    changed(notice);
  }

  @Override
  public void withdraw(String tag) {
    notices.removeIf(notice -> notice.tag().equals(tag));
    shade.remove(tag);
  }

  @Override
  public List<Posted> posted() {
    return new ArrayList<>(shade.values());
  }

  @Override
  public void offer(File file, String name, String type, boolean toShare) {}

  @Override
  public void scheduleDelivery() {
    jobScheduled = true;
  }

  @Override
  public Sealer sealer() {
    return keystore;
  }

  @Override
  public Distributors distributors() {
    return distributor;
  }

  @Override
  public void acquireWakeLock(long millis) {
    wakeLocks.add(millis);
    holdWakeLock(millis);
    wakeLockHeld = true;
  }

  @Override
  public void releaseWakeLock() {
    holdWakeLock(0);
    wakeLockHeld = false;
    changed(null);
  }

  @Override
  public void setAlarm(long elapsedMillis) {
    alarm = elapsedMillis;
    alarmsSet.incrementAndGet();
  }

  @Override
  public void cancelAlarm() {
    alarm = null;
  }

  @Override
  public void hint(String event, JSONObject data) {
    hints.add(event);
  }

  @Override
  public void warn(String message, Throwable cause) {
    warnings.add(cause);
  }
}
