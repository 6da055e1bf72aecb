package app.holdfast.stream;

import android.app.AlarmManager;
import android.content.Context;
import android.os.Handler;
import android.os.Looper;
import android.os.PowerManager;
import android.os.SystemClock;
import android.util.Log;
import app.holdfast.stream.core.Host;
import app.holdfast.stream.core.HostCore;
import app.holdfast.stream.core.model.Clock;
import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Platform;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.Sealer;
import app.holdfast.stream.core.model.ServiceNotification;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import org.json.JSONObject;

/** Carries out the core's decisions on Android. Each process has one, with its host. */
final class AndroidPlatform implements Platform, Clock {
  private static final String TAG = "StreamHost";
  private static AndroidPlatform instance;

  final Notifications notifications;
  Host host;

  /** The plugin of the activity that exists now, or null. */
  volatile BiConsumer<String, JSONObject> hints;

  /** What the service should show, or null if it should not run. For the main thread only. */
  ServiceNotification wanted;

  StreamService service;

  private final Context context;
  private final Handler main = new Handler(Looper.getMainLooper());
  private final PowerManager.WakeLock wakeLock;

  private AndroidPlatform(Context context) {
    this.context = context;
    notifications = new Notifications(context);
    wakeLock =
        context
            .getSystemService(PowerManager.class)
            .newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "holdfast:stream");
    wakeLock.setReferenceCounted(false);
  }

  static synchronized AndroidPlatform of(Context context) {
    Context application = context.getApplicationContext();
    if (instance == null || instance.context != application) {
      instance = new AndroidPlatform(application);
      instance.host = new HostCore(application.getNoBackupFilesDir(), instance, instance);
      NetworkWatcher.watch(application, online -> instance.host.onNetworkChanged(online));
    }
    return instance;
  }

  @Override
  public long elapsed() {
    return SystemClock.elapsedRealtime();
  }

  @Override
  public long wall() {
    return System.currentTimeMillis();
  }

  @Override
  public void startService(ServiceNotification ongoing) {
    main.post(
        () -> {
          wanted = ongoing;
          try {
            StreamService.start(context);
          } catch (IllegalStateException | SecurityException refused) {
            // ForegroundServiceStartNotAllowedException is one of the first kind.
            onServiceLost(refused);
          }
        });
  }

  @Override
  public void updateService(ServiceNotification ongoing) {
    main.post(
        () -> {
          if (wanted != null) {
            wanted = ongoing;
            if (service != null) {
              notifications.update(ongoing);
            }
          }
        });
  }

  @Override
  public void stopService() {
    main.post(
        () -> {
          wanted = null;
          // Stopping a service before startForeground crashes the app, so that one stops itself.
          if (service != null) {
            service.finish();
          }
        });
  }

  /** {@code cause} may be null. */
  void onServiceLost(Throwable cause) {
    warn("The service was refused or ended", cause);
    wanted = null;
    host.onServiceLost();
  }

  @Override
  public void show(Notice notice) {
    notifications.show(notice);
  }

  @Override
  public void withdraw(String tag) {
    notifications.withdraw(tag);
  }

  @Override
  public List<Posted> posted() {
    return notifications.posted();
  }

  @Override
  public void offer(File file, String name, String type, boolean toShare) throws IOException {
    if (toShare) {
      FileOffers.share(context, file, name, type);
    } else {
      FileOffers.view(context, file, name, type);
    }
  }

  @Override
  public void scheduleDelivery() {
    try {
      DeliveryJobService.schedule(context);
    } catch (IllegalStateException | IllegalArgumentException refused) {
      // The press must be stored all the same.
      warn("Cannot schedule the delivery job", refused);
    }
  }

  @Override
  public Sealer sealer() {
    return new KeystoreSealer();
  }

  @Override
  public Distributors distributors() {
    return new UnifiedPush(context);
  }

  @Override
  public void acquireWakeLock(long millis) {
    wakeLock.acquire(millis);
  }

  @Override
  public void releaseWakeLock() {
    // It is not reference counted, so this is safe after it has timed out.
    wakeLock.release();
  }

  @Override
  public void setAlarm(long elapsedMillis) {
    context
        .getSystemService(AlarmManager.class)
        .setAndAllowWhileIdle(
            AlarmManager.ELAPSED_REALTIME_WAKEUP, elapsedMillis, HostReceiver.alarm(context));
  }

  @Override
  public void cancelAlarm() {
    context.getSystemService(AlarmManager.class).cancel(HostReceiver.alarm(context));
  }

  @Override
  public void hint(String event, JSONObject data) {
    BiConsumer<String, JSONObject> listener = hints;
    if (listener != null) {
      listener.accept(event, data);
    }
  }

  @Override
  public void warn(String message, Throwable cause) {
    // An exception's message may quote a URL or a header, so only its class and line are logged.
    StackTraceElement[] stack = cause == null ? new StackTraceElement[0] : cause.getStackTrace();
    String place = stack.length == 0 ? "" : ": " + cause.getClass().getName() + " at " + stack[0];
    Log.w(TAG, message + place);
  }
}
