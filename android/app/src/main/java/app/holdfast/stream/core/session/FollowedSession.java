package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.UserAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;

/** One session that the host follows: its run, and any Stop or answers yet to be delivered. */
public final class FollowedSession {
  /** How long the host waits for an expected frame before it asks REST. */
  private static final long REST_CHECK_MS = 20_000;

  /** How long to wait when Mao may be busy with a session but reports no status. */
  private static final long HOLD_MS = 1000;

  /** A stopped tool can take minutes to wind down, so after this many holds they grow longer. */
  private static final int SHORT_HOLDS = 10;

  private static final long LONG_HOLD_MS = 5000;

  final long id;
  public final SessionNotifier notifier;
  Long parentId;
  public boolean subscribed;
  SessionRun run = SessionRun.of(SessionRun.Kind.IDLE, null);

  /** Whether {@link #run} comes from a snapshot on the open socket, and no other is awaited. */
  boolean upToDate;

  /** The server's error, once it has said that the session is deleted or is someone else's. */
  String gone;

  private final RequestKeeper account;
  private final SessionSocket socket;
  private final Loop.Timer restCheck;
  private final Loop.Timer hold;
  private final SessionAnswers answers;
  private int holds;

  /** Whether a snapshot has come since it attached, so that no later status can be missed. */
  private boolean caughtUp;

  /** A callback for each snapshot that is awaited. Null until subscribed on this socket. */
  private Deque<Consumer<String>> pendingSnapshots;

  private Stop stop;

  private record Stop(String executionId, boolean sent) {}

  FollowedSession(long id, RequestKeeper account, SessionSocket socket) {
    this.id = id;
    this.account = account;
    this.socket = socket;
    restCheck = account.environment().loop.timer();
    hold = account.environment().loop.timer();
    answers = new SessionAnswers(account, this, socket);
    notifier = new SessionNotifier(account, this);
  }

  /** The session of a stream, or null if it is not a session's. */
  public static Long idOf(String stream) {
    return stream.startsWith("session:")
        ? Long.valueOf(stream.substring("session:".length()))
        : null;
  }

  String stream() {
    return "session:" + id;
  }

  /** Whether it is running, or has a Stop or an answer to deliver. */
  boolean isBusy() {
    return !isFree() || stop != null || answers.isWaiting();
  }

  /** Whether it would take a message now. */
  boolean isFree() {
    return run.isIdle() && !isHeld();
  }

  /** Whether a run that the phase does not show may be starting or winding down. */
  boolean isHeld() {
    return hold.pending();
  }

  boolean isStopping() {
    return stop != null;
  }

  boolean hasAnswered(String askId) {
    return answers.has(askId);
  }

  /** How far a Stop or an answer for it has got. */
  public Notice.Delivery deliveryOf(UserAction action) {
    if (action.answer() == null ? stop != null : answers.owes(action.answer().askId())) {
      return Notice.Delivery.WAITING;
    }
    return gone == null ? Notice.Delivery.DELIVERED : Notice.Delivery.REFUSED;
  }

  /** Subscribes if necessary, and sends any waiting Stop and answers. */
  void advance() {
    if (!socket.isOpen()) {
      return;
    }
    if (pendingSnapshots == null) {
      pendingSnapshots = new ArrayDeque<>();
      account.record(stream(), Json.of("kind", "attached"));
      requestSnapshot();
    }
    if (upToDate) {
      deliverStop();
    }
    answers.send();
    if (upToDate && !run.isStarting() && stop == null && !answers.isWaiting()) {
      restCheck.clear();
    } else {
      restCheck.setIfClear(REST_CHECK_MS, this::checkOverRest);
    }
  }

  /** Asks for a snapshot. On our gateway, its arrival also confirms the frames sent before. */
  void requestSnapshot() {
    requestSnapshot(phase -> {});
  }

  /** {@code then} is given the snapshot's phase. */
  void requestSnapshot(Consumer<String> then) {
    if (pendingSnapshots != null) {
      upToDate = false;
      pendingSnapshots.add(then);
      socket.send(Json.of("type", "subscribe", "sessionId", id));
    }
  }

  /** Frames may have been missed: the next {@link #advance} subscribes again. */
  void detach() {
    pendingSnapshots = null;
    upToDate = false;
    restCheck.clear();
    caughtUp = false;
    answers.markUnsent();
    stop = stop == null ? null : new Stop(stop.executionId(), false);
  }

  /** With no {@code executionId} it means the run that is known now. */
  public void stop(String executionId) {
    String meant = executionId == null && !run.isIdle() ? run.executionId() : executionId;
    if (stop != null && Objects.equals(stop.executionId(), meant)) {
      return;
    }
    stop = new Stop(meant, false);
    account.recordNow(stream(), Json.of("kind", "stop", "executionId", meant));
    // Some servers' cancel names no run, so first check which run it would stop.
    requestSnapshot();
  }

  public void answer(Answer answer) {
    answers.add(answer);
    notifier.summary.closed(answer.askId(), account.notifier());
  }

  void cancel(String executionId) {
    Json data = socket.idempotent ? Json.of("executionId", executionId) : null;
    socket.send(Json.of("type", "cancel", "sessionId", id, "data", data));
  }

  void receive(String type, Json data) {
    String phase = data.string("phase");
    String executionId = data.string("executionId");
    answers.receive(type, data);
    if (type.equals("session_snapshot")) {
      // Mao reads the phase before the run's id, so the phase may still be the previous run's.
      boolean live = !run.isIdle() && executionId != null && executionId.equals(run.executionId());
      boolean stale = live && SessionRun.outcomeOf(phase) != null && caughtUp && !socket.idempotent;
      if (!stale) {
        observe(phase, executionId);
      }
      caughtUp = true;
      gone = null;
      if (pendingSnapshots != null && !pendingSnapshots.isEmpty()) {
        pendingSnapshots.remove().accept(phase);
      }
      upToDate = pendingSnapshots != null && pendingSnapshots.isEmpty();
    } else if (type.equals("session_status") && SessionRun.isActive(phase)) {
      observe(phase, executionId == null && !run.isIdle() ? run.executionId() : executionId);
    } else if (type.equals("session_status") && SessionRun.outcomeOf(phase) != null) {
      if (run.isIdle() || run.mayBe(executionId)) {
        end(SessionRun.outcomeOf(phase), executionId, null);
      }
    } else if (type.equals("session_already_running") || type.equals("queue_message_consumed")) {
      if (run.kind() != SessionRun.Kind.RUNNING) {
        waitForWindDown();
      }
    } else if (type.equals("error")
        && executionId == null
        && pendingSnapshots != null
        && !pendingSnapshots.isEmpty()) {
      // This is how a subscribe to a deleted session is answered.
      fetchSession(session -> {});
    }
  }

  /** No status says when a stopped run has wound down, so this asks again after a while. */
  private void waitForWindDown() {
    hold.set(
        holds++ < SHORT_HOLDS ? HOLD_MS : LONG_HOLD_MS,
        () -> {
          requestSnapshot();
          account.advance();
        });
  }

  private void observe(String phase, String executionId) {
    boolean previousRun =
        run.isStarting() && run.executionId() != null && !run.executionId().equals(executionId);
    if (SessionRun.isActive(phase)) {
      run = SessionRun.of(SessionRun.Kind.RUNNING, executionId);
      hold.clear();
      holds = 0;
    } else if (SessionRun.outcomeOf(phase) == null && !run.isIdle()) {
      // IDLE alone ends nothing. If it is true, REST will say so too.
      run = SessionRun.of(SessionRun.Kind.STARTING, run.executionId());
    } else if (!previousRun) {
      end(SessionRun.outcomeOf(phase), executionId, null);
    }
  }

  private void end(String outcome, String executionId, String error) {
    boolean wasRunning = !run.isIdle();
    String ended = executionId == null ? run.executionId() : executionId;
    run = new SessionRun(SessionRun.Kind.IDLE, ended, outcome, error);
    if (wasRunning) {
      notifier.ended(run.executionId(), outcome);
    }
  }

  private void deliverStop() {
    if (stop == null || run.isStarting()) {
      return;
    }
    if (run.isIdle() || !run.mayBe(stop.executionId())) {
      stop = null;
      account.record(stream(), Json.of("kind", "stop_done"));
    } else if (!stop.sent()) {
      stop = new Stop(stop.executionId() == null ? run.executionId() : stop.executionId(), true);
      cancel(stop.executionId());
    }
  }

  private void checkOverRest() {
    SessionRun asked = run;
    fetchSession(
        session -> {
          if (run == asked && !SessionRun.isActive(session.string("phase"))) {
            String error = session.object("runtimeStatus").string("executionError");
            end(SessionRun.outcomeOf(session.string("phase")), null, error);
          }
          if (!upToDate || isBusy()) {
            detach();
          }
        });
  }

  /** Fetches the session, and gives up on it if the server itself says that it is gone. */
  private void fetchSession(Consumer<Json> then) {
    Attempt attempt =
        new Attempt(
            failure -> {
              if (failure instanceof Failure.SignIn signIn && !signIn.byProxy()) {
                account.requireSignIn();
              } else if (failure instanceof Failure.Rejected rejected
                  && Endpoint.SESSION_GONE.equals(rejected.code())) {
                giveUp(rejected.error());
              }
              account.advance();
            });
    account
        .endpoint()
        .api(
            "sessions/" + id,
            null,
            attempt,
            session -> {
              then.accept(session);
              attempt.done();
            });
  }

  /** The server has no such session, so no snapshot will come. */
  private void giveUp(String error) {
    gone = error;
    end("failed", null, error);
    pendingSnapshots = new ArrayDeque<>();
    upToDate = true;
    answers.dropAll();
  }
}
