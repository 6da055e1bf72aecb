package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Target;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okio.ByteString;
import org.json.JSONObject;

/**
 * The real core in a process of its own, driven by lines of JSON on standard input. What Android
 * would keep through its death goes out as events, for the driver to hand to the next process. See
 * {@code e2e/rig}.
 */
public final class Rig extends FakePhone {
  private final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
  private final StreamMeter meter = new StreamMeter();

  /** How many more lasting effects the process has before it dies. Below zero, it never does. */
  private final AtomicLong stepsToLive = new AtomicLong(-1);

  private Host host;
  private LeakDetector leaks;
  private volatile boolean refuseService;
  private volatile boolean unplugged;

  private Rig(File folder) {
    super(folder);
    distributor.listener =
        broadcast -> lasting(() -> emit("distributor", Json.of("broadcast", broadcast)));
  }

  /** The one argument is the host's folder. */
  public static void main(String[] args) throws IOException {
    Rig rig = new Rig(new File(args[0]));
    Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> rig.warn("A thread died", bug));
    OkHttpClient.Builder client =
        new OkHttpClient.Builder().addInterceptor(rig::route).addInterceptor(rig.meter);
    rig.leaks = new LeakDetector(client);
    rig.host = new HostCore(new File(args[0]), rig, rig, rig, client);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      Json command = Json.parse(line);
      CompletableFuture.completedFuture(command)
          .thenCompose(rig::run)
          .whenComplete(
              (result, failure) ->
                  rig.out.println(
                      Json.of("id", command.number("id"), "result", result)
                          .put("error", failure == null ? null : failure.toString())));
    }
    System.exit(0);
  }

  private CompletableFuture<?> run(Json command) {
    Json value = command.object("value");
    return switch (command.required("op")) {
      case "call" -> host.call(command.required("method"), value.raw);
      case "action" -> host.onAction(value.required("action"), value.string("typed"));
      case "job" -> host.onDeliveryJob();
      case "push" -> host.onPush(signalOf(value));
      case "share" -> host.onShared(command.required("value"), List.of());
      case "audit" -> CompletableFuture.completedFuture(Json.of("leaked", leaks.leaked()));
      default -> {
        change(command);
        yield host.onAlarm().thenApply(done -> counters());
      }
    };
  }

  private void change(Json command) {
    boolean on = command.flag("value");
    switch (command.required("op")) {
      case "foreground" -> host.setForeground(on);
      case "online" -> host.onNetworkChanged(on);
      case "unplugged" -> unplugged = on;
      case "timeout" -> host.onServiceTimedOut();
      case "tap" -> host.onTapped(Target.from(command.object("value")));
      case "skip" -> skip(command.number("value"));
      case "stopClock" -> clockStopped = true;
      case "jumpClock" -> wallOffset += command.number("value");
      case "diskFull" -> diskFull = on;
      case "refuseService" -> refuseService = on;
      case "dieAfter" -> stepsToLive.set(command.number("value"));
      case "shade" ->
          command.strings("value").stream()
              .map(Posted::decode)
              .forEach(each -> shade.put(each.tag(), each));
      case "distributors" ->
          distributor.installed =
              command.list(
                  "value",
                  each -> new Distributors.Distributor(each.string("id"), each.string("name")));
      case "sync" -> {}
      default -> throw new IllegalArgumentException(command.toString());
    }
  }

  private static Distributors.Signal signalOf(Json json) {
    String token = json.required("token");
    if (json.has("body")) {
      byte[] body = ByteString.decodeBase64(json.required("body")).toByteArray();
      return new Distributors.Message(token, json.string("id"), body);
    }
    return json.has("endpoint")
        ? new Distributors.NewEndpoint(token, null, json.required("endpoint"))
        : new Distributors.Failed(token, json.string("reason"));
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
    step();
    return chain.proceed(chain.request());
  }

  /** Called before each write, call, notification and job. */
  private void step() {
    if (stepsToLive.getAndDecrement() == 0) {
      Runtime.getRuntime().halt(0);
    }
  }

  private void lasting(Runnable effect) {
    step();
    effect.run();
  }

  private void emit(String event, Json fields) {
    out.println(fields.put("event", event));
  }

  @Override
  public void append(File file, long offset, byte[] bytes) throws IOException {
    step();
    super.append(file, offset, bytes);
  }

  @Override
  public void overwrite(File file, byte[] bytes) throws IOException {
    step();
    super.overwrite(file, bytes);
  }

  @Override
  public void show(Notice notice) {
    lasting(() -> super.show(notice));
  }

  @Override
  public void withdraw(String tag) {
    if (shade.containsKey(tag)) {
      lasting(() -> emit("withdrawn", Json.of("tag", tag)));
    }
    super.withdraw(tag);
  }

  @Override
  public void scheduleDelivery() {
    lasting(() -> emit("job", Json.of()));
  }

  @Override
  public void offer(File file, String name, String type, boolean toShare) {
    emit(
        "offer",
        Json.of("offer", Json.of("path", file.getPath(), "name", name, "toShare", toShare)));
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
    Json shown = notice == null ? null : ((Json) describe(notice)).put("tag", notice.tag());
    emit(
        "phone",
        Json.of("service", describe(service), "wakeLock", wakeLockHeld, "notice", shown)
            .put("posted", notice == null ? null : Posted.of(notice).encode()));
  }

  @Override
  public void acquireWakeLock(long millis) {
    super.acquireWakeLock(millis);
    changed(null);
  }

  @Override
  public void hint(String event, JSONObject data) {
    super.hint(event, data);
    emit("hint", Json.of("name", event, "data", data));
  }

  @Override
  public void warn(String message, Throwable cause) {
    if (!(cause instanceof IOException)) {
      cause.printStackTrace();
      emit("bug", Json.of("message", cause.toString()));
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
