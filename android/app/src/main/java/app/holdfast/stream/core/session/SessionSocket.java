package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.HttpResult;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;

/** An account's one WebSocket: it authenticates, pings and reconnects, and passes on the rest. */
public final class SessionSocket {
  private static final long PING_MS = 25_000;
  private static final long PONG_MS = 40_000;
  private static final long CONNECT_MS = 10_000;
  private static final long LONGEST_BACK_OFF_MS = 30_000;
  private static final int QUICK_RETRIES = 3;
  private static final int NORMAL = 1000;
  private static final int NOT_AUTHENTICATED = 1003;
  private static final int TOO_LARGE = 1009;

  /** Called on the loop. */
  interface Listener {
    void onOpen();

    void onFrame(Json frame, String text);

    void onClose(boolean tooLarge);
  }

  /** Whether the server never runs an {@code eventId} twice. */
  boolean idempotent;

  /** How many connections have failed since it was last open. */
  private int failures;

  private final AccountContext account;
  private final Listener listener;
  private final Loop.Timer backOff;
  private final Loop.Timer deadline;
  private final Loop.Timer pingTimer;
  private WebSocket socket;
  private boolean open;

  /** Older servers want the token in the URL. That is tried second, and kept only if it works. */
  private boolean tokenInQuery;

  private boolean queryIsNext;
  private boolean styleKnown;
  private boolean refreshed;
  private boolean refreshing;

  SessionSocket(AccountContext account, Listener listener) {
    this.account = account;
    this.listener = listener;
    backOff = account.environment().loop.timer();
    deadline = account.environment().loop.timer();
    pingTimer = account.environment().loop.timer();
  }

  boolean isOpen() {
    return open;
  }

  public String state() {
    return open ? "open" : socket == null ? "closed" : "connecting";
  }

  /** The kind of {@code LinkState} that work on this socket is in. */
  String link() {
    return open
        ? "live"
        : failures == 0 ? "connecting" : failures <= QUICK_RETRIES ? "reconnecting" : "lost";
  }

  /** Keeps it open, or closed. */
  public void want(boolean wanted) {
    if (!wanted) {
      retryNow(true);
    } else if (socket == null && !backOff.pending() && !refreshing) {
      connect();
    }
  }

  public void retryNow(boolean dropConnections) {
    backOff.clear();
    if (dropConnections) {
      drop(false);
    }
  }

  void send(Object frame) {
    if (socket != null) {
      socket.send(frame.toString());
    }
  }

  /** Gives up on a socket that seems open but does not answer. */
  void fail() {
    fail(false);
  }

  private void fail(boolean tooLarge) {
    if (failures < QUICK_RETRIES) {
      // No alarm is spent on so short a wait.
      account.environment().wakeLock.holdToConnect();
    }
    backOff.set(Math.min(1000L << Math.min(failures++, 5), LONGEST_BACK_OFF_MS), account::advance);
    drop(tooLarge);
    account.probe().recheck();
    account.advance();
  }

  private void connect() {
    if (!account.endpoint().isAllowed()) {
      fail();
      return;
    }
    if (!styleKnown) {
      tokenInQuery = queryIsNext;
      queryIsNext = false;
    }
    String token = account.endpoint().token;
    Request.Builder request = account.endpoint().to("api/ws/stream");
    if (tokenInQuery) {
      HttpUrl.Builder url = request.build().url().newBuilder();
      request.url(
          url.addQueryParameter("token", token).addQueryParameter("client", "android").build());
    }
    account.environment().wakeLock.holdToConnect();
    socket = account.environment().http.newWebSocket(request.build(), new Events(token));
    // Sent even with a token in the URL, because a server that ignores that one waits for this.
    send(Json.of("type", "auth", "token", token, "client", "android"));
    deadline.set(CONNECT_MS, this::fail);
    account.environment().changed();
  }

  private void receive(String text) {
    Json frame = Json.parse(text);
    String type = frame.string("type");
    account.environment().contact();
    if ("pong".equals(type)) {
      deadline.clear();
    } else if (!"connected".equals(type)) {
      if (type != null && open) {
        listener.onFrame(frame, text);
      }
    } else if (!open) {
      idempotent = frame.object("data").flag("idempotentSend");
      failures = 0;
      styleKnown = true;
      refreshed = false;
      open = true;
      deadline.clear();
      pingTimer.set(PING_MS, this::ping);
      account.environment().changed();
      listener.onOpen();
    }
  }

  private void ping() {
    send(Json.of("type", "ping"));
    // Counted from the ping, so that a CPU that slept through its time does not blame the socket.
    deadline.set(PONG_MS - PING_MS, this::fail);
    pingTimer.set(PING_MS, this::ping);
  }

  private void onAuthRejected(String token) {
    queryIsNext = !styleKnown && !tokenInQuery;
    drop(false);
    if (queryIsNext) {
      account.advance();
    } else if (refreshed) {
      refreshed = false;
      account.requireSignIn();
    } else {
      refreshing = true;
      account.endpoint().refresh(token, this::onRefreshed);
    }
  }

  private void onRefreshed(Failure failure) {
    refreshing = false;
    refreshed = failure == null;
    if (failure instanceof Failure.SignIn) {
      account.requireSignIn();
    } else if (failure != null) {
      fail();
    }
    account.advance();
  }

  private void drop(boolean tooLarge) {
    if (socket == null) {
      return;
    }
    socket.cancel();
    socket = null;
    open = false;
    deadline.clear();
    pingTimer.clear();
    account.environment().changed();
    listener.onClose(tooLarge);
  }

  /** Brings one socket's events to the loop, for as long as it is the current one. */
  private final class Events extends WebSocketListener {
    private final String token;

    Events(String token) {
      this.token = token;
    }

    @Override
    public void onMessage(WebSocket from, String text) {
      post(
          from,
          text.length() > Failure.FRAME_BYTES ? SessionSocket.this::fail : () -> receive(text));
    }

    @Override
    public void onClosing(WebSocket from, int code, String reason) {
      // OkHttp has stopped reading, so a cancel alone would leave the connection in its pool.
      from.close(NORMAL, null);
      post(
          from,
          code == NOT_AUTHENTICATED ? () -> onAuthRejected(token) : () -> fail(code == TOO_LARGE));
    }

    @Override
    public void onFailure(WebSocket from, Throwable failure, Response response) {
      boolean login =
          response != null
              && new HttpResult(response.code(), response.headers(), "").failure(0)
                  instanceof Failure.SignIn;
      post(from, login ? account::requireSignIn : SessionSocket.this::fail);
    }

    private void post(WebSocket from, Runnable job) {
      account
          .environment()
          .loop
          .post(
              () -> {
                if (from == socket) {
                  job.run();
                }
              });
    }
  }
}
