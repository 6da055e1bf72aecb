package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Notification;
import android.app.NotificationManager;
import android.app.RemoteInput;
import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.Test;
import org.robolectric.annotation.Config;
import org.robolectric.util.ReflectionHelpers;

public class NotificationsTest extends ShellFixture {
  private Notification shown(Notice notice) {
    platform.show(notice);
    return shadowOf(manager).getNotification(notice.tag(), Notifications.NOTICE_ID);
  }

  private static Notice.Result finished(Target target, String title, String preview) {
    return new Notice.Result("run", target, title, Notice.Outcome.FINISHED, preview, 7L, "reply");
  }

  private static Notice.Ask approval(String key) {
    return new Notice.Ask(
        key,
        TARGET,
        "Tidy",
        "Run it?",
        "rm -r logs",
        "allow-" + key,
        "deny-" + key,
        "Just once",
        "",
        null,
        "stop");
  }

  private static List<String> labelsOf(Notification notification) {
    return Arrays.stream(notification.actions).map(action -> action.title.toString()).toList();
  }

  private int importanceOf(Notification notification) {
    return manager.getNotificationChannel(notification.getChannelId()).getImportance();
  }

  @Test
  public void announcesAResultDiscreetly() {
    Notification result = shown(finished(TARGET, "Fix it", "<b>Done</b> 100%s"));
    assertEquals("Finished: Fix it", text(result, Notification.EXTRA_TITLE));
    assertEquals("<b>Done</b> 100%s", text(result, Notification.EXTRA_TEXT));
    assertEquals(NotificationManager.IMPORTANCE_HIGH, importanceOf(result));
    assertEquals(Notification.VISIBILITY_PRIVATE, result.visibility);
    assertEquals("Finished", text(result.publicVersion, Notification.EXTRA_TITLE));
    assertFalse(text(result.publicVersion, Notification.EXTRA_TEXT).contains("Done"));
  }

  @Test
  public void handsTheHostEachTapsOwnTargetButNotAReplayFromRecents() {
    List<Target> targets =
        List.of(new Target("server", "a #1/?%20", null), new Target("server", null, 7L));
    for (Notification each :
        targets.stream().map(target -> shown(finished(target, "", ""))).toList()) {
      assertTrue(each.contentIntent.isActivity());
      Intent tap = new Intent(shadowOf(each.contentIntent).getSavedIntent());
      Taps.receive(tap, platform.host);
      Taps.receive(tap.addFlags(Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY), platform.host);
    }
    Taps.receive(Taps.mainIntent(application), platform.host);
    assertEquals(targets, arguments);
  }

  @Test
  public void allowsOnlyAfterUnlockAndOnlyItsOwnAsk() throws Exception {
    Notification first = shown(approval("one"));
    shown(approval("two"));
    assertEquals("Run it?\nrm -r logs", text(first, Notification.EXTRA_BIG_TEXT));
    assertEquals(List.of("Just once", "Deny", "Stop"), labelsOf(first));
    assertEquals(
        List.of(true, false, false),
        Arrays.stream(first.actions).map(Notification.Action::isAuthenticationRequired).toList());
    for (Notification.Action action : first.actions) {
      action.actionIntent.send();
    }
    idle();
    assertEquals(List.of("allow-one", "deny-one", "stop"), arguments);

    Notification question =
        shown(
            new Notice.Ask(
                "three", TARGET, "Tidy", "Which?", "", null, null, "", "", "typed", "stop"));
    assertEquals(List.of("Review", "Answer", "Stop"), labelsOf(question));
    assertTrue(question.actions[0].actionIntent.isActivity());
  }

  @Test
  public void opensTheAppInsteadWhereAndroidCannotAskForAnUnlock() {
    ReflectionHelpers.setStaticField(Build.VERSION.class, "SDK_INT", Build.VERSION_CODES.R);
    NoticeViews views = new NoticeViews(application, new NotificationParts(application));
    ReflectionHelpers.setStaticField(Build.VERSION.class, "SDK_INT", Build.VERSION_CODES.BAKLAVA);
    assertEquals(List.of("Review", "Deny", "Stop"), labelsOf(views.build(approval("one")).build()));
    assertNull(views.build(finished(TARGET, "", "")).build().actions);
  }

  @Test
  public void takesATypedReplyAfterUnlockAndEndsItsSpinnerQuietly() throws Exception {
    Notification.Action reply = shown(finished(TARGET, "Fix it", "")).actions[0];
    assertTrue(reply.isAuthenticationRequired());
    assertFalse(reply.getAllowGeneratedReplies());
    assertFalse(reply.actionIntent.isImmutable());

    Bundle typed = new Bundle();
    typed.putCharSequence(reply.getRemoteInputs()[0].getResultKey(), "And 一");
    Intent filled = new Intent();
    RemoteInput.addResultsToIntent(reply.getRemoteInputs(), filled, typed);
    reply.actionIntent.send(application, 0, filled);
    idle();
    assertEquals(List.of("reply", "And 一"), arguments);
    assertNotEquals(
        0,
        shadowOf(manager).getAllNotifications().getFirst().flags
            & Notification.FLAG_ONLY_ALERT_ONCE);
  }

  @Test
  public void saysQuietlyThatAPressWasDeliveredAndLoudlyThatItWasRefused() {
    Function<Notice.Delivery, Notification> receipt =
        delivery -> shown(new Notice.Receipt(TARGET, "Tidy", Notice.Deed.ANSWER, "Yes", delivery));
    assertEquals(
        "Saved. Not delivered yet.\nYes",
        text(receipt.apply(Notice.Delivery.WAITING), Notification.EXTRA_TEXT));
    Notification delivered = receipt.apply(Notice.Delivery.DELIVERED);
    assertEquals("Your answer: Tidy", text(delivered, Notification.EXTRA_TITLE));
    assertEquals("Delivered.\nYes", text(delivered, Notification.EXTRA_TEXT));
    assertEquals(NotificationManager.IMPORTANCE_LOW, importanceOf(delivered));
    assertEquals(
        NotificationManager.IMPORTANCE_HIGH, importanceOf(receipt.apply(Notice.Delivery.REFUSED)));
    assertEquals(1, shadowOf(manager).size());
  }

  @Test
  public void tellsALaterProcessWhatIsShowing() {
    Notice result = finished(TARGET, "", "");
    shown(result);
    shown(approval("one"));
    manager.notify(Notifications.ONGOING_ID, platform.notifications.ongoing(null));
    platform.withdraw(approval("one").tag());
    assertEquals(List.of(Posted.of(result)), new Notifications(application).posted());
  }

  @Test
  @Config(qualifiers = "zh-rCN")
  public void speaksChinese() {
    assertEquals("已完成：修复", text(shown(finished(TARGET, "修复", "")), Notification.EXTRA_TITLE));
  }
}
