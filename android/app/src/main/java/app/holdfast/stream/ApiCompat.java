package app.holdfast.stream;

import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.Service;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ServiceInfo;

/**
 * Every call that needs more than API 24. Each caller checks the version first; this is the one
 * class that the minSdk check leaves out.
 */
@android.annotation.SuppressLint("NewApi")
final class ApiCompat {
  private ApiCompat() {}

  /** API 26. */
  static void startForegroundService(Context context, Intent intent) {
    context.startForegroundService(intent);
  }

  /** API 26. */
  static void createChannel(NotificationManager manager, String id, String name, int importance) {
    manager.createNotificationChannel(new NotificationChannel(id, name, importance));
  }

  /** API 26. */
  static void setChannel(Notification.Builder builder, String id) {
    builder.setChannelId(id);
  }

  /** API 29. */
  static void startForegroundAsDataSync(Service service, int id, Notification notification) {
    service.startForeground(id, notification, ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC);
  }

  /** API 31. */
  static void requireUnlock(Notification.Action.Builder action) {
    action.setAuthenticationRequired(true);
  }
}
