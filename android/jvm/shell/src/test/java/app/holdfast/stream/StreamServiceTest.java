package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Application;
import android.app.Notification;
import android.app.NotificationManager;
import android.app.Service;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.net.ConnectivityManager;
import android.net.Network;
import android.net.Uri;
import android.os.Looper;
import android.os.PowerManager;
import app.holdfast.stream.core.Host;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.SharedFile;
import app.holdfast.stream.core.model.Target;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.json.JSONObject;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import org.robolectric.shadows.ShadowLog;

@RunWith(RobolectricTestRunner.class)
public class StreamServiceTest {
  private static final Target TARGET = new Target("server", "conversation", null);
  private static final ServiceNotification ONGOING =
      new ServiceNotification(
          1, TARGET, "Fix the build", ServiceNotification.Status.RUNNING, "npm test", "stop-it");

  private final Application application = RuntimeEnvironment.getApplication();
  private final AndroidPlatform platform = AndroidPlatform.of(application);
  private final NotificationManager manager =
      application.getSystemService(NotificationManager.class);
  private final List<String> told = new ArrayList<>();
  private final List<Object> arguments = new ArrayList<>();

  /** The core has tests of its own, so here it only listens. */
  @Before
  public void listen() {
    platform.host.onAlarm().join();
    platform.host =
        (Host)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Host.class},
                (host, method, args) -> {
                  told.add(method.getName());
                  arguments.addAll(args == null ? List.of() : Arrays.asList(args));
                  return CompletableFuture.completedFuture(null);
                });
  }

  @After
  public void checkTheLoop() {
    assertEquals(
        List.of(),
        ShadowLog.getLogsForTag("StreamHost").stream()
            .map(log -> log.msg)
            .filter(message -> message.startsWith("A job failed"))
            .toList());
  }

  private static void idle() {
    shadowOf(Looper.getMainLooper()).idle();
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

  private Notification shown(Notice notice) {
    platform.show(notice);
    return shadowOf(manager).getNotification(notice.tag(), 2);
  }

  private static String text(Notification notification, String key) {
    return String.valueOf(notification.extras.getCharSequence(key));
  }

  @Test
  public void letsAnotherAppReadOneCopyOfAnAttachment() throws IOException {
    File stored = new File(application.getNoBackupFilesDir(), "id");
    assertThrows(IOException.class, () -> platform.open(stored, "gone.pdf", ""));
    Files.writeString(stored.toPath(), "report");
    platform.open(stored, "../报告 1.pdf", "application/pdf");

    Intent chooser = shadowOf(application).getNextStartedActivity();
    Intent view = chooser.getParcelableExtra(Intent.EXTRA_INTENT, Intent.class);
    assertEquals("/opened/id/.._报告 1.pdf", view.getData().getPath());
    assertEquals(Intent.FLAG_GRANT_READ_URI_PERMISSION, view.getFlags());
    File copy = new File(application.getCacheDir(), view.getData().getPath());
    assertEquals("report", Files.readString(copy.toPath()));

    platform.open(stored, "..", "");
    assertFalse(copy.exists());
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
  public void announcesAResultDiscreetlyAndOpensItsConversation() throws Exception {
    Notification result =
        shown(
            new Notice.Result(
                "conversation", TARGET, "Fix it", Notice.Outcome.FINISHED, "<b>Done</b> 100%s"));
    assertEquals("Finished: Fix it", text(result, Notification.EXTRA_TITLE));
    assertEquals("<b>Done</b> 100%s", text(result, Notification.EXTRA_TEXT));
    assertEquals(
        NotificationManager.IMPORTANCE_HIGH,
        manager.getNotificationChannel(result.getChannelId()).getImportance());
    assertEquals(Notification.VISIBILITY_PRIVATE, result.visibility);
    assertEquals(
        "Finished null",
        text(result.publicVersion, Notification.EXTRA_TITLE)
            + " "
            + text(result.publicVersion, Notification.EXTRA_TEXT));

    Notification other =
        shown(
            new Notice.Result(
                "other", new Target("server", null, 7L), "", Notice.Outcome.FAILED, ""));
    assertEquals(2, shadowOf(manager).size());
    assertNotEquals(result.contentIntent, other.contentIntent);
    assertTrue(result.contentIntent.isActivity());
    Intent tap = shadowOf(result.contentIntent).getSavedIntent();
    assertEquals(Intent.ACTION_MAIN, tap.getAction());
    assertEquals(
        "conversation",
        new JSONObject(tap.getStringExtra(Taps.OBJECT))
            .getJSONObject("extra")
            .getString("conversationId"));
  }

  @Test
  public void allowsOnlyAfterUnlockAndOnlyItsOwnAsk() throws Exception {
    Notification first =
        shown(
            new Notice.Ask(
                "one",
                TARGET,
                "Tidy",
                "Run it?",
                "rm -r logs",
                "allow-one",
                "deny-one",
                "Just once",
                ""));
    shown(new Notice.Ask("two", TARGET, "Tidy", "And this?", "", "allow-two", "deny-two", "", ""));
    assertEquals("Run it?\nrm -r logs", text(first, Notification.EXTRA_BIG_TEXT));
    assertEquals("Just once Deny", first.actions[0].title + " " + first.actions[1].title);
    assertTrue(first.actions[0].isAuthenticationRequired());
    assertFalse(first.actions[1].isAuthenticationRequired());
    first.actions[0].actionIntent.send();
    first.actions[1].actionIntent.send();
    idle();
    assertEquals(List.of("allow-one", "deny-one"), arguments);
    assertTrue(
        shown(new Notice.Ask("three", TARGET, "Tidy", "Which?", "", null, null, "", ""))
            .actions[0]
            .actionIntent
            .isActivity());
  }

  @Test
  @Config(qualifiers = "zh-rCN")
  public void speaksChinese() {
    assertEquals(
        "已完成：修复",
        text(
            shown(new Notice.Result("c", TARGET, "修复", Notice.Outcome.FINISHED, "")),
            Notification.EXTRA_TITLE));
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

  @Test
  public void takesAShareOnceAndNeverItsOwnFiles() throws IOException {
    Uri photo = Uri.parse("content://gallery/photo.png");
    shadowOf(application.getContentResolver())
        .registerInputStream(photo, new ByteArrayInputStream(new byte[] {7}));
    ArrayList<Uri> uris =
        new ArrayList<>(
            List.of(
                photo,
                Uri.parse("file:///data/data/app.holdfast/databases/x"),
                Uri.parse("content://0@app.holdfast.fileprovider/x")));
    Intent share =
        new Intent(Intent.ACTION_SEND_MULTIPLE)
            .putExtra(Intent.EXTRA_TEXT, "Look")
            .putParcelableArrayListExtra(Intent.EXTRA_STREAM, uris);
    SharedIntents.receive(application, share, platform.host);
    SharedIntents.receive(application, share, platform.host);

    assertEquals(List.of("onShared"), told);
    assertEquals("Look", arguments.get(0));
    List<SharedFile> files =
        ((List<?>) arguments.get(1)).stream().map(SharedFile.class::cast).toList();
    assertEquals("photo.png", files.get(0).name());
    assertEquals(7, files.get(0).open().read());
    assertThrows(IOException.class, files.get(1)::open);
    assertThrows(IOException.class, files.get(2)::open);
  }
}
