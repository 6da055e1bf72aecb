package app.holdfast.stream;

import android.app.Notification;
import android.app.Service;
import android.content.Context;
import android.content.Intent;
import android.os.Build;
import android.os.IBinder;

/** Keeps the process alive and visible while there is work. It decides nothing. */
public final class StreamService extends Service {
  private AndroidPlatform platform;
  private int lastStartId;

  static void start(Context context) {
    Intent intent = new Intent(context, StreamService.class);
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.O) {
      ApiCompat.startForegroundService(context, intent);
    } else {
      context.startService(intent);
    }
  }

  @Override
  public void onCreate() {
    super.onCreate();
    platform = AndroidPlatform.of(this);
  }

  @Override
  public int onStartCommand(Intent intent, int flags, int startId) {
    lastStartId = startId;
    platform.service = this;
    // Android crashes a started service that skips startForeground, even if its work has ended.
    Notification notification = platform.notifications.ongoing(platform.wanted);
    try {
      if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.Q) {
        ApiCompat.startForegroundAsDataSync(this, Notifications.ONGOING_ID, notification);
      } else {
        startForeground(Notifications.ONGOING_ID, notification);
      }
    } catch (IllegalStateException | SecurityException refused) {
      platform.onServiceLost(refused);
    }
    if (platform.wanted == null) {
      finish();
    }
    return START_NOT_STICKY;
  }

  /** The daily budget has run out, and there are only seconds to stop. */
  @Override
  public void onTimeout(int startId, int type) {
    platform.wanted = null;
    platform.host.onServiceTimedOut();
    finish();
  }

  @Override
  public void onDestroy() {
    if (platform.service == this) {
      platform.service = null;
      platform.onServiceLost(null);
    }
    super.onDestroy();
  }

  @Override
  public IBinder onBind(Intent intent) {
    return null;
  }

  /** If a newer start is on its way, the service lives on and that start decides. */
  void finish() {
    platform.service = null;
    stopForeground(STOP_FOREGROUND_REMOVE);
    stopSelfResult(lastStartId);
  }
}
