package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.AttachmentStore;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * The single calls that the app makes for itself. None is retried or journaled, and none takes the
 * wake lock or keeps the service. Each gives the plugin's {@code RestResult}.
 */
public final class AppCalls {
  private final Environment environment;
  private final Endpoint endpoint;
  private final Set<Attempt> reads = new HashSet<>();

  public AppCalls(Environment environment, Endpoint endpoint) {
    this.environment = environment;
    this.endpoint = endpoint;
  }

  public void request(String method, String path, String json, Consumer<Json> then) {
    RequestBody body = method.equals("GET") ? null : Bodies.json(json);
    Attempt attempt = attempt(then);
    endpoint.call(
        endpoint.to(path).method(method, body),
        attempt,
        result -> finish(attempt, resultOf(result), then));
    if (body == null) {
      trackRead(attempt);
    }
  }

  /** Stores the file at {@code path} as the attachment {@code id}, whole or not at all. */
  public void download(String id, String path, Consumer<Json> then) {
    File file = environment.attachments.fileOf(id);
    Loop loop = environment.loop;
    Attempt attempt = attempt(then);
    Loop.Timer silence = loop.timer();
    Runnable listen =
        () -> {
          if (!attempt.isOver()) {
            silence.set(Endpoint.SILENCE_MS, () -> attempt.fail(new Failure.Transport("timeout")));
          }
        };
    endpoint.open(
        endpoint.to(path),
        attempt,
        response -> {
          Json result = store(file, response, () -> loop.post(listen));
          loop.post(() -> finish(attempt, result, then));
        });
    attempt.whenOver(silence::clear);
    listen.run();
    trackRead(attempt);
  }

  /** Fails the reads under way. A write is left to finish, because it may have arrived. */
  public void dropReads() {
    new ArrayList<>(reads).forEach(read -> read.fail(new Failure.Transport(null)));
  }

  /** Runs on a worker thread. */
  private static Json store(File file, Response response, Runnable onBytes) throws IOException {
    if (response.code() != 200) {
      return resultOf(HttpResult.read(response));
    }
    HttpResult head = new HttpResult(response.code(), response.headers(), "");
    // A proxy's login page is a 200 too, but only the server adds a trace id.
    if (head.contentType().startsWith("text/html") && response.header("X-Trace-Id") == null) {
      return Json.of("failure", "unreachable");
    }
    return AttachmentStore.save(response.body().source(), file, onBytes)
        ? resultOf(head)
        : Json.of("status", 413, "contentType", "", "body", "");
  }

  private void trackRead(Attempt attempt) {
    reads.add(attempt);
    attempt.whenOver(() -> reads.remove(attempt));
  }

  private static Attempt attempt(Consumer<Json> then) {
    return Attempt.withoutWakeLock(
        failure -> {
          if (failure != null) {
            String cause = failure instanceof Failure.Transport known ? known.cause() : null;
            then.accept(Json.of("failure", cause == null ? "unreachable" : cause));
          }
        });
  }

  private static void finish(Attempt attempt, Json result, Consumer<Json> then) {
    if (!attempt.isOver()) {
      attempt.done();
      then.accept(result);
    }
  }

  private static Json resultOf(HttpResult result) {
    return Json.of("status", result.status(), "contentType", result.contentType())
        .put("body", result.body());
  }
}
