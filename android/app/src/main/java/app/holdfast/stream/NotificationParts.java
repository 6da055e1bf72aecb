package app.holdfast.stream;

import android.app.Notification;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.content.Context;
import android.graphics.drawable.Icon;
import android.os.Build;
import app.holdfast.R;
import app.holdfast.stream.core.model.Target;

/** What all the notifications are made of: two channels, a body and buttons. */
final class NotificationParts {
  static final String ONGOING_CHANNEL = "ongoing";
  static final String RESULT_CHANNEL = "results";

  private final Context context;

  NotificationParts(Context context) {
    this.context = context;
  }

  void createChannels(NotificationManager manager) {
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.O) {
      ApiCompat.createChannel(
          manager,
          ONGOING_CHANNEL,
          text(R.string.channel_ongoing),
          NotificationManager.IMPORTANCE_LOW);
      ApiCompat.createChannel(
          manager,
          RESULT_CHANNEL,
          text(R.string.channel_results),
          NotificationManager.IMPORTANCE_HIGH);
    }
  }

  /** A lock screen that hides sensitive content shows {@code discreet} and nothing else. */
  Notification.Builder content(
      String channel, Target target, String discreet, String title, String body) {
    return bare(channel, title)
        .setContentText(body)
        .setStyle(new Notification.BigTextStyle().bigText(body))
        .setContentIntent(Taps.open(context, target))
        .setVisibility(Notification.VISIBILITY_PRIVATE)
        .setPublicVersion(bare(channel, discreet).build());
  }

  /** Before channels, priority and defaults did their job. */
  @SuppressWarnings("deprecation")
  Notification.Builder bare(String channel, String title) {
    Notification.Builder builder =
        new Notification.Builder(context)
            .setSmallIcon(R.drawable.ic_notification)
            .setContentTitle(title);
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.O) {
      ApiCompat.setChannel(builder, channel);
    } else if (channel.equals(RESULT_CHANNEL)) {
      builder.setPriority(Notification.PRIORITY_HIGH).setDefaults(Notification.DEFAULT_ALL);
    } else {
      builder.setPriority(Notification.PRIORITY_LOW);
    }
    return builder;
  }

  Notification.Action.Builder action(String label, PendingIntent intent) {
    return new Notification.Action.Builder(
        Icon.createWithResource(context, R.drawable.ic_notification), label, intent);
  }

  /** A button that hands {@code action} to the host. */
  Notification.Action.Builder button(String label, String action) {
    return action(label, HostReceiver.button(context, action));
  }

  String text(int id) {
    return context.getString(id);
  }
}
