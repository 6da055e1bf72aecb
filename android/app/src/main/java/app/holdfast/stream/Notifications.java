package app.holdfast.stream;

import android.app.Notification;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.content.Context;
import android.os.Build;
import app.holdfast.R;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Target;

/** Puts the core's notices into words and onto Android's two channels. */
final class Notifications {
  static final int ONGOING_ID = 1;
  static final String ONGOING_CHANNEL = "ongoing";
  static final String RESULT_CHANNEL = "results";
  private static final int NOTICE_ID = 2;

  private final Context context;
  private final NotificationManager manager;

  Notifications(Context context) {
    this.context = context;
    manager = context.getSystemService(NotificationManager.class);
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.O) {
      createChannel(ONGOING_CHANNEL, R.string.channel_ongoing, NotificationManager.IMPORTANCE_LOW);
      createChannel(RESULT_CHANNEL, R.string.channel_results, NotificationManager.IMPORTANCE_HIGH);
    }
  }

  private void createChannel(String id, int name, int importance) {
    ApiCompat.createChannel(manager, id, text(name), importance);
  }

  /** The service's notification. {@code ongoing} is null for a service that is about to stop. */
  Notification ongoing(ServiceNotification ongoing) {
    if (ongoing == null) {
      return bare(ONGOING_CHANNEL, text(R.string.status_running)).build();
    }
    String status = text(statusOf(ongoing.status()));
    boolean stepping =
        ongoing.step() != null && ongoing.status() == ServiceNotification.Status.RUNNING;
    String stop = text(ongoing.count() > 1 ? R.string.action_stop_all : R.string.action_stop);
    String body = stepping ? ongoing.step() : status;
    int others = ongoing.count() - 1;
    return content(ONGOING_CHANNEL, ongoing.target(), status, ongoing.title(), body)
        .setSubText(others > 0 ? context.getString(R.string.more_tasks, others) : null)
        .setOngoing(true)
        .setOnlyAlertOnce(true)
        .setCategory(Notification.CATEGORY_PROGRESS)
        .addAction(action(stop, HostReceiver.button(context, ongoing.stop())).build())
        .build();
  }

  void update(ServiceNotification ongoing) {
    manager.notify(ONGOING_ID, ongoing(ongoing));
  }

  void show(Notice notice) {
    manager.notify(
        notice.tag(), NOTICE_ID, build(notice).setAutoCancel(true).setShowWhen(true).build());
  }

  void withdraw(String tag) {
    manager.cancel(tag, NOTICE_ID);
  }

  private Notification.Builder build(Notice notice) {
    if (notice instanceof Notice.Result result) {
      String outcome = text(outcomeOf(result.outcome()));
      String title = context.getString(R.string.titled, outcome, result.title());
      return content(RESULT_CHANNEL, result.target(), outcome, title, result.preview());
    } else if (notice instanceof Notice.Ask ask) {
      return asking(ask);
    }
    Notice.ComeBack comeBack = (Notice.ComeBack) notice;
    String title = text(R.string.come_back);
    return content(
        RESULT_CHANNEL, comeBack.target(), title, title, text(reasonOf(comeBack.reason())));
  }

  private Notification.Builder asking(Notice.Ask ask) {
    String waiting = text(R.string.status_asking);
    String title = context.getString(R.string.titled, waiting, ask.title());
    String body = (ask.question() + "\n" + ask.detail()).trim();
    Notification.Builder builder = content(RESULT_CHANNEL, ask.target(), waiting, title, body);
    if (ask.allow() != null && Build.VERSION.SDK_INT >= Build.VERSION_CODES.S) {
      Notification.Action.Builder allow =
          button(ask.allowLabel(), R.string.action_allow, ask.allow());
      ApiCompat.requireUnlock(allow);
      builder.addAction(allow.build());
    } else {
      // Opening the app is the only other way to be sure that the phone is unlocked.
      builder.addAction(
          action(text(R.string.action_review), Taps.open(context, ask.target())).build());
    }
    if (ask.deny() != null) {
      builder.addAction(button(ask.denyLabel(), R.string.action_deny, ask.deny()).build());
    }
    return builder;
  }

  /** A lock screen that hides sensitive content shows {@code discreet} and nothing else. */
  private Notification.Builder content(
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
  private Notification.Builder bare(String channel, String title) {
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

  private Notification.Action.Builder action(String label, PendingIntent intent) {
    return new Notification.Action.Builder(
        android.graphics.drawable.Icon.createWithResource(context, R.drawable.ic_notification),
        label,
        intent);
  }

  /** A button in the agent's own words, or else in the app's. */
  private Notification.Action.Builder button(String label, int fallback, String action) {
    return action(label.isEmpty() ? text(fallback) : label, HostReceiver.button(context, action));
  }

  private String text(int id) {
    return context.getString(id);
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

  private static int outcomeOf(Notice.Outcome outcome) {
    return switch (outcome) {
      case FINISHED -> R.string.outcome_finished;
      case CUT_OFF -> R.string.outcome_cut_off;
      case FAILED -> R.string.outcome_failed;
      case STOPPED -> R.string.outcome_stopped;
    };
  }

  private static int reasonOf(Notice.Reason reason) {
    return switch (reason) {
      case TIMEOUT -> R.string.reason_timeout;
      case REFUSED -> R.string.reason_refused;
      case NO_CONTACT -> R.string.reason_no_contact;
      case UNANSWERED -> R.string.reason_unanswered;
      case ACTION_KEPT -> R.string.reason_action_kept;
      case NEEDS_SIGN_IN -> R.string.reason_needs_sign_in;
      case NEEDS_ATTENTION -> R.string.reason_needs_attention;
    };
  }
}
