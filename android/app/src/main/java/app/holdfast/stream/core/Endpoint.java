package app.holdfast.stream.core;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One server as one user reaches it. Its token goes nowhere else. Callbacks run on the loop. */
final class Endpoint {
  static final String SESSION_API = "api/v1/";

  /** The code of a rejection, when the server has said that a session is deleted or another's. */
  static final String SESSION_GONE = "session_gone";

  /** Three heartbeats. */
  static final long SILENCE_MS = 45_000;

  /** The slowest upload that is given time to finish, in bytes a millisecond. */
  private static final long SLOWEST_UPLOAD = 20;

  /** Not logged in, expired and invalid, which may arrive inside HTTP 200. */
  private static final List<Long> AUTH_CODES = Arrays.asList(1001L, 1003L, 1004L);

  /** No such session, and forbidden. */
  private static final List<Long> GONE_CODES = Arrays.asList(3002L, 1002L);

  /** Some proxies repeat the HTTP status as {@code code}. The server's own errors start here. */
  private static final long FIRST_ERROR_CODE = 1001;

  Json config = Json.of();
  String token;
  String refreshToken;
  int tokenRevision;
  private final Environment environment;
  private final HttpUrl base;
  private final List<Consumer<Verdict>> awaitingRefresh = new ArrayList<>();
  private Headers headers;

  Endpoint(Environment environment, String baseUrl) {
    this.environment = environment;
    this.base = HttpUrl.get(baseUrl);
  }

  void configure(Json next) {
    if (!base.equals(HttpUrl.get(next.required("baseUrl")))) {
      throw new IllegalArgumentException("A server cannot change its address");
    }
    Headers.Builder extra = new Headers.Builder();
    Json given = next.object("headers");
    for (Iterator<?> names = given.raw.keys(); names.hasNext(); ) {
      String name = names.next().toString();
      extra.addUnsafeNonAscii(name, given.required(name));
    }
    headers = extra.build();
    if (!Objects.equals(next.string("token"), config.string("token"))
        || !Objects.equals(next.string("refreshToken"), config.string("refreshToken"))) {
      token = next.string("token");
      refreshToken = next.string("refreshToken");
    }
    config = next;
  }

  boolean isAllowed() {
    return Cleartext.mayConnect(base, config.flag("allowCleartext"));
  }

  /** A request for a path under the prefix, with the account's headers and without its token. */
  Request.Builder to(String path) {
    HttpUrl url = base.resolve(path);
    if (url == null || !url.toString().startsWith(base.toString())) {
      throw new IllegalArgumentException("The path leaves the server’s prefix");
    }
    return new Request.Builder().url(url).headers(headers);
  }

  Request.Builder post(String path, String json) {
    return to(path).post(Bodies.json(json));
  }

  /** Handles an answer on a worker thread. */
  interface Reader {
    void read(Response response) throws IOException;
  }

  /** Starts a call that ends with the attempt, and that fails the attempt if it fails. */
  void open(Request.Builder request, Attempt attempt, Reader reader) {
    if (!isAllowed()) {
      environment.loop.post(() -> attempt.fail(new Verdict.Transport("cleartext")));
      return;
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    environment.wakeLock.holdToConnect();
    Call call = environment.http.newCall(request.build());
    attempt.whenOver(call::cancel);
    call.enqueue(
        new Callback() {
          @Override
          public void onFailure(Call failed, IOException failure) {
            Verdict verdict =
                failure instanceof SseParser.TooLarge
                    ? Verdict.Rejected.tooLarge()
                    : Verdict.Transport.of(failure);
            environment.loop.post(() -> attempt.fail(verdict));
          }

          @Override
          public void onResponse(Call answered, Response response) {
            try {
              reader.read(response);
            } catch (IOException failure) {
              onFailure(answered, failure);
            } finally {
              response.close();
            }
          }
        });
  }

  /** Makes a whole call within a time limit. If the token is refused, it refreshes once. */
  void call(Request.Builder request, Attempt attempt, Consumer<Reply> then) {
    String used = token;
    once(
        request,
        attempt,
        reply -> {
          boolean api = request.build().url().toString().startsWith(base + SESSION_API);
          if (reply.status() != 401
              && !(api && AUTH_CODES.contains(Json.parse(reply.body()).number("code")))) {
            then.accept(reply);
            return;
          }
          refresh(
              used,
              failure -> {
                if (attempt.isOver()) {
                  return;
                } else if (failure == null) {
                  once(request, attempt, then);
                } else if (failure instanceof Verdict.SignIn) {
                  then.accept(reply);
                } else {
                  attempt.fail(failure);
                }
              });
        });
  }

  /** Gives the body of a call that succeeded, and fails the attempt on anything else. */
  void expect(Request.Builder request, Attempt attempt, Consumer<Json> then) {
    call(
        request,
        attempt,
        reply -> {
          Verdict verdict = reply.verdict(environment.loop.clock.wall());
          if (verdict == null) {
            then.accept(Json.parse(reply.body()));
          } else {
            attempt.fail(verdict);
          }
        });
  }

  /** The same for the {@code data} of a session-protocol call. With a body it is a POST. */
  void api(String path, RequestBody body, Attempt attempt, Consumer<Json> then) {
    call(
        to(SESSION_API + path).method(body == null ? "GET" : "POST", body),
        attempt,
        reply -> {
          Json envelope = Json.parse(reply.body());
          Long code = envelope.number("code");
          Verdict verdict = reply.verdict(environment.loop.clock.wall());
          if (path.startsWith("sessions/") && GONE_CODES.contains(code)) {
            attempt.fail(new Verdict.Rejected(SESSION_GONE, envelope.string("message", ""), null));
          } else if (verdict != null) {
            attempt.fail(verdict);
          } else if (code == null) {
            attempt.fail(new Verdict.Transport(null));
          } else if (code == 0) {
            then.accept(envelope.object("data"));
          } else {
            attempt.fail(
                AUTH_CODES.contains(code)
                    ? new Verdict.SignIn()
                    : new Verdict.Refused(200, envelope.string("message", ""), null));
          }
        });
  }

  /** Replaces a token that was refused. {@code then} gets null on success. */
  void refresh(String refused, Consumer<Verdict> then) {
    if (!Objects.equals(refused, token) || refreshToken == null) {
      then.accept(Objects.equals(refused, token) ? new Verdict.SignIn() : null);
      return;
    }
    awaitingRefresh.add(then);
    if (awaitingRefresh.size() > 1) {
      return;
    }
    Attempt attempt =
        new Attempt(
            failure -> {
              List<Consumer<Verdict>> waiting = new ArrayList<>(awaitingRefresh);
              awaitingRefresh.clear();
              waiting.forEach(each -> each.accept(failure));
            });
    once(
        post(SESSION_API + "auth/refresh", Json.of("refreshToken", refreshToken).toString()),
        attempt,
        reply -> {
          Json envelope = Json.parse(reply.body());
          Json login = envelope.object("data");
          if (login.string("accessToken") == null) {
            int status = reply.status();
            // A proxy's bare status says nothing about the token, unless it asks for a login
            // itself.
            boolean answered =
                envelope.number("code", 0) >= FIRST_ERROR_CODE
                    || status < 400
                    || status == 401
                    || status == 444;
            attempt.fail(
                answered && status < 500 && status != 429
                    ? new Verdict.SignIn()
                    : new Verdict.Transport(null));
            return;
          }
          token = login.string("accessToken");
          refreshToken = login.string("refreshToken", refreshToken);
          tokenRevision++;
          environment.changed();
          attempt.done();
        });
  }

  private void once(Request.Builder request, Attempt attempt, Consumer<Reply> then) {
    Loop.Timer limit = environment.loop.timer();
    limit.set(
        SILENCE_MS + lengthOf(request) / SLOWEST_UPLOAD,
        () -> attempt.fail(new Verdict.Transport("timeout")));
    attempt.whenOver(limit::clear);
    open(
        request,
        attempt,
        response -> {
          Reply reply = Reply.read(response);
          environment.loop.post(
              () -> {
                limit.clear();
                if (!attempt.isOver()) {
                  then.accept(reply);
                }
              });
        });
  }

  private static long lengthOf(Request.Builder request) {
    try {
      RequestBody body = request.build().body();
      return body == null ? 0 : body.contentLength();
    } catch (IOException unknown) {
      return 0;
    }
  }
}
