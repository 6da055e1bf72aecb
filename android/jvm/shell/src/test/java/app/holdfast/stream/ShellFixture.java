package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.robolectric.Shadows.shadowOf;

import android.app.Application;
import android.app.Notification;
import android.app.NotificationManager;
import android.os.Looper;
import app.holdfast.stream.core.Host;
import app.holdfast.stream.core.model.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Before;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowLog;

/** The real platform under Robolectric. The core has tests of its own, so here it only listens. */
@RunWith(RobolectricTestRunner.class)
public abstract class ShellFixture {
  static final Target TARGET = new Target("server", "conversation", null);

  final Application application = RuntimeEnvironment.getApplication();
  final AndroidPlatform platform = AndroidPlatform.of(application);
  final NotificationManager manager = application.getSystemService(NotificationManager.class);
  final List<String> told = new ArrayList<>();
  final List<Object> arguments = new ArrayList<>();

  /** What each call to the host returns. */
  CompletableFuture<?> result = CompletableFuture.completedFuture(null);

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
                  Stream.ofNullable(args)
                      .flatMap(Arrays::stream)
                      .filter(Objects::nonNull)
                      .forEach(arguments::add);
                  return result;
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

  static void idle() {
    shadowOf(Looper.getMainLooper()).idle();
  }

  static String text(Notification notification, String key) {
    return String.valueOf(notification.extras.getCharSequence(key));
  }
}
