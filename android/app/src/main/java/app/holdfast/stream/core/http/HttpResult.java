package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Json;
import java.io.IOException;
import java.util.Date;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.Response;

/** A server's answer. For an event stream, the body is empty. */
public record HttpResult(int status, Headers headers, String body) {
  private static final long DEFAULT_RETRY_MS = 30_000;
  private static final long BODY_BYTES = 64L << 20;

  public static HttpResult read(Response response) throws IOException {
    return new HttpResult(
        response.code(), response.headers(), response.peekBody(BODY_BYTES).string());
  }

  public String contentType() {
    String type = headers.get("Content-Type");
    return type == null ? "" : type.trim().toLowerCase(Locale.ROOT);
  }

  /** Null if it is a success, and not a proxy's login page. */
  public Failure failure(long wallClock) {
    if (status == 401 || status == 444) {
      return new Failure.SignIn();
    } else if (status / 100 == 3 || (status / 100 == 2 && contentType().startsWith("text/html"))) {
      return new Failure.SignIn(true);
    } else if (status / 100 == 2) {
      return null;
    } else if (status >= 502 && status <= 504) {
      return new Failure.Transport(null);
    } else if (status == 429) {
      return new Failure.RateLimited(
          Math.min(Math.max(retryAfter(wallClock), 1000), TimeUnit.DAYS.toMillis(1)));
    }
    Json json = Json.parse(body);
    String error = json.id("error") == null ? json.id("message") : json.id("error");
    String traceId = json.id("trace_id") == null ? headers.get("X-Trace-Id") : json.id("trace_id");
    String code = json.id("code");
    boolean own = code != null && json.id("error") != null && json.id("trace_id") != null;
    int endingStatus = statusOfEnding(json.string("code", ""));
    return endingStatus != 0 && (own || status == endingStatus)
        ? new Failure.Rejected(code, error == null ? "" : error, traceId)
        : new Failure.Refused(status, error, traceId, own ? code : null);
  }

  /** The status that a code which ends a task comes with, or 0 for any other code. */
  private static int statusOfEnding(String code) {
    return switch (code) {
      case "unknown_task" -> 404;
      case "request_conflict" -> 409;
      case "expired" -> 410;
      default -> 0;
    };
  }

  private long retryAfter(long wallClock) {
    String value = headers.get("Retry-After");
    if (value != null && value.matches("\\d+(\\.\\d+)?")) {
      return (long) (Double.parseDouble(value) * 1000);
    }
    Date date = headers.getDate("Retry-After");
    return date == null ? DEFAULT_RETRY_MS : date.getTime() - wallClock;
  }
}
