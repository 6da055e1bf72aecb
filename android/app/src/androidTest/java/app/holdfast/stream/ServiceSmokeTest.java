package app.holdfast.stream;

import static org.junit.Assert.assertTrue;

import android.app.NotificationManager;
import android.content.Context;
import android.os.SystemClock;
import app.holdfast.stream.core.Host;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.json.JSONObject;
import org.junit.Test;

/**
 * On a device or an emulator: one task runs in the background, from the service's start to its end.
 */
public class ServiceSmokeTest {
  private final android.app.Instrumentation instrumentation =
      androidx.test.platform.app.InstrumentationRegistry.getInstrumentation();
  private final Context context = instrumentation.getTargetContext();

  private boolean shows(String channel) {
    return Arrays.stream(
            context.getSystemService(NotificationManager.class).getActiveNotifications())
        .anyMatch(each -> channel.equals(each.getNotification().getChannelId()));
  }

  private static void await(String what, BooleanSupplier condition) {
    for (long limit = SystemClock.elapsedRealtime() + 60_000;
        !condition.getAsBoolean();
        SystemClock.sleep(50)) {
      assertTrue(what, SystemClock.elapsedRealtime() < limit);
    }
  }

  /** A WebView that is too old shows a blank page or the error page, and neither has a field. */
  private boolean showsTheApp(com.getcapacitor.BridgeActivity activity) {
    CompletableFuture<String> found = new CompletableFuture<>();
    String script =
        "document.querySelector('ion-app ion-content input, ion-app textarea') !== null";
    activity.runOnUiThread(
        () -> activity.getBridge().getWebView().evaluateJavascript(script, found::complete));
    return found.join().equals("true");
  }

  @Test
  public void runsATaskToItsNotificationWithTheActivityGone() throws Exception {
    instrumentation
        .getUiAutomation()
        .grantRuntimePermission(context.getPackageName(), "android.permission.POST_NOTIFICATIONS");
    android.app.Activity activity =
        instrumentation.startActivitySync(
            context.getPackageManager().getLaunchIntentForPackage(context.getPackageName()));
    await("The page is drawn", () -> showsTheApp((com.getcapacitor.BridgeActivity) activity));
    Host host = AndroidPlatform.of(context).host;
    try (java.net.ServerSocket server =
        new java.net.ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      server.setSoTimeout(60_000);
      JSONObject account =
          new JSONObject()
              .put("serverId", "smoke")
              .put("baseUrl", "http://127.0.0.1:" + server.getLocalPort() + "/");
      JSONObject request =
          new JSONObject(
                  "{\"serverId\":\"smoke\",\"protocol\":\"task\",\"conversationId\":\"c\",\"text\":\"Go\"}")
              .put("requestId", UUID.randomUUID().toString());
      host.call("configure", account).get();
      host.call("submit", new JSONObject().put("request", request).put("userInitiated", true))
          .get();
      try (java.net.Socket socket = server.accept()) {
        OutputStream out = socket.getOutputStream();
        out.write(
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
                .getBytes(StandardCharsets.UTF_8));
        await("The service shows itself", () -> shows(NotificationParts.ONGOING_CHANNEL));
        activity.finish();
        await("The activity goes", activity::isDestroyed);
        out.write("event: end\ndata: {\"text\":\"Done\"}\n\n".getBytes(StandardCharsets.UTF_8));
        await("The result is announced", () -> shows(NotificationParts.RESULT_CHANNEL));
        await("The service goes", () -> !shows(NotificationParts.ONGOING_CHANNEL));
      }
    }
  }
}
