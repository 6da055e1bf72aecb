package app.holdfast.stream;

import android.app.Notification;
import android.content.Context;
import android.os.Build;
import app.holdfast.R;
import app.holdfast.stream.core.model.ServiceNotification;

/** The service's notification: the step, the plan's progress and the elapsed time. */
final class OngoingView {
  /** Asks for a Live Update. The constant and its setter came only with API 36.1. */
  static final String REQUEST_PROMOTION = "android.requestPromotedOngoing";

  private final Context context;
  private final NotificationParts parts;

  OngoingView(Context context, NotificationParts parts) {
    this.context = context;
    this.parts = parts;
  }

  Notification build(ServiceNotification ongoing) {
    if (ongoing == null) {
      return parts
          .bare(NotificationParts.ONGOING_CHANNEL, parts.text(R.string.status_running))
          .build();
    }
    ServiceNotification.Progress progress = ongoing.progress();
    String status = parts.text(statusOf(ongoing.status()));
    boolean stepping =
        progress.step() != null && ongoing.status() == ServiceNotification.Status.RUNNING;
    String body = stepping ? progress.step() : status;
    int others = ongoing.count() - 1;
    String stop = parts.text(others > 0 ? R.string.action_stop_all : R.string.action_stop);
    Notification.Builder builder =
        parts
            .content(
                NotificationParts.ONGOING_CHANNEL, ongoing.target(), status, ongoing.title(), body)
            .setSubText(others > 0 ? context.getString(R.string.more_tasks, others) : null)
            .setOngoing(true)
            .setOnlyAlertOnce(true)
            .setCategory(Notification.CATEGORY_PROGRESS)
            // The system draws the running time, so it costs no update.
            .setWhen(progress.startedAt())
            .setShowWhen(true)
            .setUsesChronometer(true)
            .addAction(parts.button(stop, ongoing.stop()).build());
    builder.getExtras().putBoolean(REQUEST_PROMOTION, true);
    if (progress.total() > 0) {
      builder.setProgress(progress.total(), progress.done(), false);
      if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.BAKLAVA) {
        ApiCompat.showPlan(builder, progress.done(), progress.total());
      }
    }
    return builder.build();
  }

  private static int statusOf(ServiceNotification.Status status) {
    return switch (status) {
      case SENDING -> R.string.status_sending;
      case RUNNING -> R.string.status_running;
      case ASKING -> R.string.status_asking;
      case RECONNECTING -> R.string.status_reconnecting;
      case OFFLINE -> R.string.status_offline;
      case STOPPING -> R.string.status_stopping;
    };
  }
}
