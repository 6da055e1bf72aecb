package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServiceNotification;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.json.JSONObject;

/**
 * The real core in a process of its own, driven by lines of JSON on standard input. See {@code
 * e2e/rig}.
 */
public final class Rig extends FakePhone {
  private final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
  private final StreamMeter meter = new StreamMeter();
  private Host host;
  private LeakDetector leaks;
  private volatile boolean refuseService;
  private volatile boolean unplugged;

  /** The one argument is the host's folder. */
  public static void main(String[] args) throws IOException {
    Rig rig = new Rig();
    Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> rig.warn("A thread died", bug));
    OkHttpClient.Builder client =
        new OkHttpClient.Builder().addInterceptor(rig::route).addInterceptor(rig.meter);
    rig.leaks = new LeakDetector(client);
    rig.host = new HostCore(new File(args[0]), rig, rig, rig, client);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      Json command = Json.parse(line);
      rig.run(command)
          .whenComplete(
              (result, failure) ->
                  rig.out.println(
                      Json.of(
                          "id",
                          command.number("id"),
                          "result",
                          result,
                          "error",
                          failure == null ? null : failure.toString())));
    }
    System.exit(0);
  }

  private CompletableFuture<?> run(Json command) {
    boolean on = command.flag("value");
    switch (command.required("op")) {
      case "call" -> {
        return host.call(command.required("method"), command.object("value").raw);
      }
      case "action" -> {
        return host.onAction(command.required("value"));
      }
      case "share" -> {
        return host.onShared(command.required("value"), List.of());
      }
      case "foreground" -> host.setForeground(on);
      case "online" -> host.onNetworkChanged(on);
      case "unplugged" -> unplugged = on;
      case "timeout" -> host.onServiceTimedOut();
      case "skip" -> skip(command.number("value"));
      case "stopClock" -> clockStopped = true;
      case "jumpClock" -> wallOffset += command.number("value");
      case "diskFull" -> diskFull = on;
      case "refuseService" -> refuseService = on;
      case "audit" -> {
        return CompletableFuture.completedFuture(Json.of("leaked", leaks.leaked()));
      }
      case "sync" -> {}
      default -> throw new IllegalArgumentException(command.toString());
    }
    return host.onAlarm().thenApply(done -> counters());
  }

  private Json counters() {
    return Json.of("bytesWritten", bytesWritten.get(), "flushes", flushes.get())
        .put("hints", hints.size())
        .put("bytesTaken", meter.taken.get())
        .put("wakeLockMs", wakeLockMillis())
        .put("alarmsSet", alarmsSet.get())
        .put("alarmsFired", alarmsFired.get())
        .put("alarmInMs", alarm == null ? null : alarm - elapsed());
  }

  private Response route(Interceptor.Chain chain) throws IOException {
    if (unplugged) {
      throw new ConnectException("Network is unreachable");
    }
    return chain.proceed(chain.request());
  }

  @Override
  public void startService(ServiceNotification ongoing) {
    if (refuseService) {
      host.onServiceLost();
    } else {
      super.startService(ongoing);
    }
  }

  @Override
  void changed(Notice notice) {
    out.println(
        Json.of(
            "event",
            "phone",
            "service",
            describe(service),
            "wakeLock",
            wakeLockHeld,
            "notice",
            describe(notice)));
  }

  @Override
  public void acquireWakeLock(long millis) {
    super.acquireWakeLock(millis);
    changed(null);
  }

  @Override
  public void hint(String event, JSONObject data) {
    super.hint(event, data);
    out.println(Json.of("event", "hint", "name", event, "data", data));
  }

  @Override
  public void warn(String message, Throwable cause) {
    if (!(cause instanceof IOException)) {
      cause.printStackTrace();
      out.println(Json.of("event", "bug", "message", cause.toString()));
    }
  }

  private static Object describe(Object value) {
    if (!(value instanceof Record)) {
      return value instanceof Enum<?> constant ? constant.name() : value;
    }
    Json json = Json.of("kind", value.getClass().getSimpleName());
    try {
      for (var component : value.getClass().getRecordComponents()) {
        json.put(component.getName(), describe(component.getAccessor().invoke(value)));
      }
    } catch (ReflectiveOperationException unreachable) {
      throw new IllegalStateException(unreachable);
    }
    return json;
  }
}
