package app.holdfast.stream;

import android.app.BroadcastOptions;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.Service;
import android.app.job.JobInfo;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.net.NetworkCapabilities;
import android.net.NetworkRequest;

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

  /** API 28. The plain network types ask for a validated network, which a LAN is not. */
  static void requireAnyNetwork(JobInfo.Builder job) {
    job.setRequiredNetwork(
        new NetworkRequest.Builder()
            .removeCapability(NetworkCapabilities.NET_CAPABILITY_NOT_VPN)
            .build());
  }

  /** API 29. */
  static void startForegroundAsDataSync(Service service, int id, Notification notification) {
    service.startForeground(id, notification, ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC);
  }

  /** API 31. */
  static void requireUnlock(Notification.Action.Builder action) {
    action.setAuthenticationRequired(true);
  }

  /** API 31. */
  static void expedite(JobInfo.Builder job) {
    job.setExpedited(true);
  }

  /** API 34. */
  static void sendWithIdentity(Context context, Intent intent) {
    context.sendBroadcast(
        intent, null, BroadcastOptions.makeBasic().setShareIdentityEnabled(true).toBundle());
  }

  /** API 36. */
  static void showPlan(Notification.Builder builder, int done, int total) {
    Notification.ProgressStyle style = new Notification.ProgressStyle().setProgress(done);
    for (int step = 0; step < total; step++) {
      style.addProgressSegment(new Notification.ProgressStyle.Segment(1));
    }
    builder.setStyle(style).setShortCriticalText(done + "/" + total);
  }
}
