package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Notification;
import android.app.NotificationManager;
import android.app.Service;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.net.ConnectivityManager;
import android.net.Network;
import android.os.PowerManager;
import app.holdfast.stream.core.model.ServiceNotification;
import java.util.List;
import org.junit.Test;
import org.robolectric.Robolectric;

public class StreamServiceTest extends ShellFixture {
  private static final ServiceNotification ONGOING = ongoing(0, 0);

  private static ServiceNotification ongoing(int done, int total) {
    var progress = new ServiceNotification.Progress("npm test", done, total, 1234);
    return new ServiceNotification(
        1, TARGET, "Fix the build", ServiceNotification.Status.RUNNING, progress, "stop-it");
  }

  private org.robolectric.android.controller.ServiceController<StreamService> create() {
    idle();
    return Robolectric.buildService(
            StreamService.class, shadowOf(application).getNextStartedService())
        .create();
  }

  private StreamService start() {
    platform.startService(ONGOING);
    return create().startCommand(0, 1).get();
  }

  @Test
  public void runsAsAPrivateDataSyncServiceThatIsNotSticky() throws Exception {
    platform.startService(ONGOING);
    StreamService service = create().get();
    assertEquals(Service.START_NOT_STICKY, service.onStartCommand(new Intent(), 0, 1));
    assertEquals(ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC, service.getForegroundServiceType());
    assertFalse(
        application
            .getPackageManager()
            .getServiceInfo(new ComponentName(application, StreamService.class), 0)
            .exported);

    Notification notification = shadowOf(service).getLastForegroundNotification();
    assertEquals("Fix the build", text(notification, Notification.EXTRA_TITLE));
    assertEquals("npm test", text(notification, Notification.EXTRA_TEXT));
    assertEquals(
        NotificationManager.IMPORTANCE_LOW,
        manager.getNotificationChannel(notification.getChannelId()).getImportance());
    assertEquals("Stop", notification.actions[0].title);
    notification.actions[0].actionIntent.send();
    idle();
    assertEquals(List.of("stop-it"), arguments);
  }

  @Test
  public void leavesNothingAfterAHundredRunsThatEndAtOnce() {
    for (int run = 0; run < 100; run++) {
      platform.startService(ONGOING);
      if (run % 2 == 0) {
        platform.stopService();
      }
      var controller = create().startCommand(0, run);
      assertEquals(
          Notifications.ONGOING_ID, shadowOf(controller.get()).getLastForegroundNotificationId());
      platform.stopService();
      platform.updateService(ONGOING);
      idle();
      assertTrue(shadowOf(controller.get()).isStoppedBySelf());
      controller.destroy();
    }
    assertEquals(0, shadowOf(manager).size());
    assertEquals(List.of(), told);
  }

  @Test
  public void stopsAtOnceOnATimeout() {
    StreamService service = start();
    service.onTimeout(1, ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC);
    assertTrue(shadowOf(service).isStoppedBySelf());
    service.onDestroy();
    assertEquals(List.of("onServiceTimedOut"), told);
  }

  @Test
  public void reportsARefusedStartAndStops() {
    platform.startService(ONGOING);
    var controller = create();
    shadowOf(controller.get())
        .setThrowInStartForeground(
            new android.app.ForegroundServiceStartNotAllowedException("budget"));
    controller.startCommand(0, 1);
    assertTrue(shadowOf(controller.get()).isStoppedBySelf());
    controller.destroy();
    assertEquals(List.of("onServiceLost"), told);
  }

  @Test
  public void outlivesASwipeFromRecentsAndReportsBeingEnded() {
    StreamService service = start();
    service.onTaskRemoved(new Intent());
    assertFalse(shadowOf(service).isStoppedBySelf());
    service.onDestroy();
    assertEquals(List.of("onServiceLost"), told);
  }

  @Test
  public void showsThePlanAndTheTimeInAFormThatAndroidCanPromote() {
    start();
    platform.updateService(ongoing(2, 5));
    idle();
    Notification live = shadowOf(manager).getNotification(Notifications.ONGOING_ID);
    var style =
        (Notification.ProgressStyle)
            Notification.Builder.recoverBuilder(application, live).getStyle();
    assertEquals(List.of(2, 5), List.of(style.getProgress(), style.getProgressMax()));
    assertEquals("2/5", live.getShortCriticalText());
    assertEquals(1234, live.when);
    assertTrue(live.extras.getBoolean(Notification.EXTRA_SHOW_CHRONOMETER));
    assertTrue(live.extras.getBoolean("android.requestPromotedOngoing"));
    assertNotEquals(0, live.flags & Notification.FLAG_ONGOING_EVENT);
  }

  @Test
  public void holdsOneWakeLockAndReportsAChangeOfNetwork() {
    platform.acquireWakeLock(7_000);
    platform.acquireWakeLock(7_000);
    PowerManager.WakeLock lock = org.robolectric.shadows.ShadowPowerManager.getLatestWakeLock();
    assertTrue(lock.isHeld());
    platform.releaseWakeLock();
    assertFalse(lock.isHeld());

    var callback =
        shadowOf(application.getSystemService(ConnectivityManager.class))
            .getNetworkCallbacks()
            .iterator()
            .next();
    Network wifi = org.robolectric.shadows.ShadowNetwork.newInstance(41);
    Network mobile = org.robolectric.shadows.ShadowNetwork.newInstance(42);
    callback.onAvailable(wifi);
    callback.onAvailable(mobile);
    callback.onLost(wifi);
    callback.onLost(mobile);
    assertEquals(List.of(true, true, false), arguments);
  }
}
