package app.holdfast.stream;

import android.app.Notification;
import android.app.NotificationManager;
import android.content.Context;
import android.service.notification.StatusBarNotification;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.ServiceNotification;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Posts and withdraws notifications, and reads back the ones that are showing. */
final class Notifications {
  static final int ONGOING_ID = 1;
  static final int NOTICE_ID = 2;

  /** The extra that holds a notice's {@link Posted}. */
  private static final String ABOUT = "app.holdfast.about";

  private final NotificationManager manager;
  private final OngoingView ongoingView;
  private final NoticeViews noticeViews;

  Notifications(Context context) {
    manager = context.getSystemService(NotificationManager.class);
    NotificationParts parts = new NotificationParts(context);
    parts.createChannels(manager);
    ongoingView = new OngoingView(context, parts);
    noticeViews = new NoticeViews(context, parts);
  }

  /** The service's notification. {@code ongoing} is null for a service that is about to stop. */
  Notification ongoing(ServiceNotification ongoing) {
    return ongoingView.build(ongoing);
  }

  void update(ServiceNotification ongoing) {
    manager.notify(ONGOING_ID, ongoing(ongoing));
  }

  void show(Notice notice) {
    Notification.Builder builder = noticeViews.build(notice).setAutoCancel(true).setShowWhen(true);
    builder.getExtras().putString(ABOUT, Posted.of(notice).encode());
    manager.notify(notice.tag(), NOTICE_ID, builder.build());
  }

  void withdraw(String tag) {
    manager.cancel(tag, NOTICE_ID);
  }

  List<Posted> posted() {
    return Arrays.stream(manager.getActiveNotifications())
        .map(each -> each.getNotification().extras.getString(ABOUT))
        .filter(Objects::nonNull)
        .map(Posted::decode)
        .collect(Collectors.toList());
  }

  /**
   * Posts a notification again as it is. After a typed reply Android shows a spinner, and from
   * version 15 will not let the notification be withdrawn, until it has been updated.
   */
  void closeInput(String tag) {
    for (StatusBarNotification each : manager.getActiveNotifications()) {
      if (tag.equals(each.getTag())) {
        Notification same = each.getNotification();
        same.flags |= Notification.FLAG_ONLY_ALERT_ONCE;
        manager.notify(tag, NOTICE_ID, same);
      }
    }
  }
}
