package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.ServerConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One server as one user reaches it. Its token goes nowhere else. Callbacks run on the loop. */
public final class Endpoint {
  static final String SESSION_API = "api/v1/";

  /** The code of a rejection, when the server has said that a session is deleted or another's. */
  public static final String SESSION_GONE = "session_gone";

  /** A connection that misses three heartbeats is taken to be broken. */
  public static final long SILENCE_MS = 45_000;

  private static final int MOST_CALLS = 256;

  /** The slowest upload that is given time to finish, in bytes a millisecond. */
  private static final long SLOWEST_UPLOAD = 20;

  /** Not logged in, expired and invalid, which may arrive inside HTTP 200. */
  private static final List<Long> AUTH_CODES = Arrays.asList(1001L, 1003L, 1004L);

  /** No such session, and forbidden. */
  private static final List<Long> GONE_CODES = Arrays.asList(3002L, 1002L);

  /** The server's own error codes start here. A lower one is a proxy repeating the status. */
  private static final long FIRST_ERROR_CODE = 1001;

  public ServerConfig config;
  public String token;
  public String refreshToken;
  public int tokenRevision;
  private final Environment environment;
  private final HttpUrl base;
  private final List<Consumer<Failure>> awaitingRefresh = new ArrayList<>();

  public Endpoint(Environment environment, ServerConfig config) {
    this.environment = environment;
    this.config = config;
    base = config.baseUrl();
    token = config.token();
    refreshToken = config.refreshToken();
  }

  /** Builds the client that all endpoints share. */
  public static OkHttpClient client(OkHttpClient.Builder builder) {
    Dispatcher dispatcher = new Dispatcher();
    dispatcher.setMaxRequests(MOST_CALLS);
    dispatcher.setMaxRequestsPerHost(MOST_CALLS);
    return builder
        .dispatcher(dispatcher)
        .addInterceptor(new UpgradeGuard())
        // A redirect would take the token and the proxy's headers elsewhere.
        .followRedirects(false)
        .followSslRedirects(false)
        // On HTTP/2 a new attempt could join the very connection that has just gone silent.
        .protocols(Collections.singletonList(Protocol.HTTP_1_1))
        // The host keeps its own deadlines, on a clock that runs while the CPU sleeps.
        .readTimeout(0, TimeUnit.SECONDS)
        .writeTimeout(0, TimeUnit.SECONDS)
        .build();
  }

  public void configure(ServerConfig next) {
    if (!base.equals(next.baseUrl())) {
      throw new IllegalArgumentException("A server cannot change its address");
    }

    if (!Objects.equals(next.token(), config.token())
        || !Objects.equals(next.refreshToken(), config.refreshToken())) {
      token = next.token();
      refreshToken = next.refreshToken();
    }
    config = next;
  }

  public boolean isAllowed() {
    return Cleartext.mayConnect(base, config.allowCleartext());
  }

  /** A request for a path under the prefix, with the account's headers and without its token. */
  public Request.Builder to(String path) {
    HttpUrl url = base.resolve(path);
    if (url == null || !url.toString().startsWith(base.toString())) {
      throw new IllegalArgumentException("The path leaves the server’s prefix");
    }
    return new Request.Builder().url(url).headers(config.headers());
  }

  public Request.Builder post(String path, String json) {
    return to(path).post(Bodies.json(json));
  }

  /** Handles an answer on a worker thread. */
  public interface Reader {
    void read(Response response) throws IOException;
  }

  /** Starts a call that ends with the attempt, and that fails the attempt if it fails. */
  public void open(Request.Builder request, Attempt attempt, Reader reader) {
    if (!isAllowed()) {
      environment.loop.post(() -> attempt.fail(new Failure.Transport("cleartext")));
      return;
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (attempt.takesWakeLock) {
      environment.wakeLock.holdToConnect();
    }
    Call call = environment.http.newCall(request.build());
    attempt.whenOver(call::cancel);
    call.enqueue(
        new Callback() {
          @Override
          public void onFailure(Call failed, IOException error) {
            environment.loop.post(() -> attempt.fail(Failure.of(error)));
          }

          @Override
          public void onResponse(Call answered, Response response) {
            try {
              reader.read(response);
            } catch (IOException error) {
              onFailure(answered, error);
            } finally {
              response.close();
            }
          }
        });
  }

  /** Makes a whole call within a time limit. If the token is refused, it refreshes once. */
  public void call(Request.Builder request, Attempt attempt, Consumer<HttpResult> then) {
    String used = token;
    once(
        request,
        attempt,
        result -> {
          boolean api = request.build().url().toString().startsWith(base + SESSION_API);
          if (result.status() != 401
              && !(api && AUTH_CODES.contains(Json.parse(result.body()).number("code")))) {
            then.accept(result);
            return;
          }
          refresh(
              used,
              failure -> {
                if (attempt.isOver()) {
                  return;
                } else if (failure == null) {
                  once(request, attempt, then);
                } else if (failure instanceof Failure.SignIn) {
                  then.accept(result);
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
        result -> {
          Failure failure = result.failure(environment.loop.clock.wall());
          if (failure == null) {
            then.accept(Json.parse(result.body()));
          } else {
            attempt.fail(failure);
          }
        });
  }

  /** Gives the {@code data} of a session-protocol call. With a body the call is a POST. */
  public void api(String path, RequestBody body, Attempt attempt, Consumer<Json> then) {
    call(
        to(SESSION_API + path).method(body == null ? "GET" : "POST", body),
        attempt,
        result -> {
          Json envelope = Json.parse(result.body());
          Long code = envelope.number("code");
          Failure failure = result.failure(environment.loop.clock.wall());
          if (path.startsWith("sessions/") && GONE_CODES.contains(code)) {
            attempt.fail(new Failure.Rejected(SESSION_GONE, envelope.string("message", ""), null));
          } else if (failure != null) {
            attempt.fail(failure);
          } else if (code == null) {
            attempt.fail(new Failure.Transport(null));
          } else if (code == 0) {
            then.accept(envelope.object("data"));
          } else {
            attempt.fail(
                AUTH_CODES.contains(code)
                    ? new Failure.SignIn()
                    : new Failure.Refused(200, envelope.string("message", ""), null));
          }
        });
  }

  /** Replaces a token that was refused. {@code then} gets null on success. */
  public void refresh(String refused, Consumer<Failure> then) {
    if (!Objects.equals(refused, token) || refreshToken == null) {
      then.accept(Objects.equals(refused, token) ? new Failure.SignIn() : null);
      return;
    }
    awaitingRefresh.add(then);
    if (awaitingRefresh.size() > 1) {
      return;
    }
    Attempt attempt =
        new Attempt(
            failure -> {
              List<Consumer<Failure>> waiting = new ArrayList<>(awaitingRefresh);
              awaitingRefresh.clear();
              waiting.forEach(each -> each.accept(failure));
            });
    once(
        post(SESSION_API + "auth/refresh", Json.of("refreshToken", refreshToken).toString()),
        attempt,
        result -> {
          Json envelope = Json.parse(result.body());
          Json login = envelope.object("data");
          if (login.string("accessToken") == null) {
            int status = result.status();
            // A proxy's bare status says nothing about the token, unless it asks for a login.
            boolean answered =
                envelope.number("code", 0) >= FIRST_ERROR_CODE
                    || status < 400
                    || status == 401
                    || status == 444;
            attempt.fail(
                answered && status < 500 && status != 429
                    ? new Failure.SignIn()
                    : new Failure.Transport(null));
            return;
          }
          token = login.string("accessToken");
          refreshToken = login.string("refreshToken", refreshToken);
          tokenRevision++;
          environment.changed();
          attempt.done();
        });
  }

  private void once(Request.Builder request, Attempt attempt, Consumer<HttpResult> then) {
    Loop.Timer limit = environment.loop.timer();
    limit.set(
        SILENCE_MS + lengthOf(request) / SLOWEST_UPLOAD,
        () -> attempt.fail(new Failure.Transport("timeout")));
    attempt.whenOver(limit::clear);
    open(
        request,
        attempt,
        response -> {
          HttpResult result = HttpResult.read(response);
          environment.loop.post(
              () -> {
                limit.clear();
                if (!attempt.isOver()) {
                  then.accept(result);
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
