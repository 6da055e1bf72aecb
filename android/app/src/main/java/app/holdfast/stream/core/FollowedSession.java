package app.holdfast.stream.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One session that the host follows: its run, and the Stop and answers that it owes. */
final class FollowedSession {
  /** How long a session may leave the host in doubt before REST is asked. */
  private static final long DOUBT_MS = 20_000;

  final long id;
  final SessionNews news;
  Long parentId;
  boolean subscribed;
  SessionRun run = SessionRun.of(SessionRun.Kind.IDLE, null);

  /**
   * Whether {@link #run} rests on a snapshot from the socket that is open now, with none
   * outstanding.
   */
  boolean fresh;

  private final Account account;
  private final SessionSocket socket;
  private final Loop.Timer doubt;
  private final Map<String, String> answers = new LinkedHashMap<>();
  private final Set<String> answered = new HashSet<>();
  private final Set<String> answersSent = new HashSet<>();

  /** One for each subscribe that has not had its snapshot. Null until attached to this socket. */
  private Deque<Runnable> looks;

  private Stop stop;

  /** {@code executionId} may be null. */
  private record Stop(String executionId, boolean sent) {}

  FollowedSession(long id, Account account, SessionSocket socket) {
    this.id = id;
    this.account = account;
    this.socket = socket;
    doubt = account.environment.loop.timer();
    news = new SessionNews(account, this);
  }

  /** The session of a stream, or null if it is not a session's. */
  static Long idOf(String stream) {
    return stream.startsWith("session:")
        ? Long.valueOf(stream.substring("session:".length()))
        : null;
  }

  String stream() {
    return "session:" + id;
  }

  /** Whether it runs, or the host owes it something. */
  boolean isBusy() {
    return !run.isIdle() || stop != null || !answers.isEmpty();
  }

  boolean isStopping() {
    return stop != null;
  }

  boolean hasAnswered(String askId) {
    return answered.contains(askId);
  }

  /** Subscribes if it has not, and sends what it owes. */
  void advance() {
    if (!socket.isOpen()) {
      return;
    }
    if (looks == null) {
      looks = new ArrayDeque<>();
      account.record(stream(), Json.of("kind", "attached"));
      look();
    }
    if (fresh) {
      deliverStop();
    }
    answers.forEach(
        (askId, body) -> {
          if (answersSent.add(askId)) {
            socket.send(body);
            look(() -> answerDone(askId));
          }
        });
    if (fresh && run.kind() != SessionRun.Kind.STARTING && stop == null) {
      doubt.clear();
    } else {
      doubt.setIfClear(DOUBT_MS, this::askRest);
    }
  }

  /** Asks for a snapshot. */
  void look() {
    look(() -> {});
  }

  /** Frames may have been missed: the next {@link #advance} subscribes again. */
  void detach() {
    looks = null;
    fresh = false;
    doubt.clear();
    answersSent.clear();
    stop = stop == null ? null : new Stop(stop.executionId(), false);
  }

  /** With no {@code executionId} it means the run that is known now. */
  void stop(String executionId) {
    String meant = executionId == null && !run.isIdle() ? run.executionId() : executionId;
    if (stop != null && Objects.equals(stop.executionId(), meant)) {
      return;
    }
    stop = new Stop(meant, false);
    account.recordNow(stream(), Json.of("kind", "stop", "executionId", meant));
    // Some servers' cancel names no run, so look at which one it would hit.
    look();
  }

  void answer(String askId, String body) {
    if (answered.add(askId)) {
      answers.put(askId, body);
      account.recordNow(stream(), Json.of("kind", "answer", "askId", askId, "body", body));
    }
    news.gist.closed(askId, account.notifier);
  }

  void cancel(String executionId) {
    socket.send(
        Json.of(
            "type",
            "cancel",
            "sessionId",
            id,
            "data",
            socket.idempotent ? Json.of("executionId", executionId) : null));
  }

  void receive(String type, Json data) {
    String phase = data.string("phase");
    String executionId = data.string("executionId");
    if (type.equals("session_snapshot")) {
      observe(phase, executionId);
      if (looks != null && !looks.isEmpty()) {
        looks.remove().run();
      }
      fresh = looks != null && looks.isEmpty();
    } else if (type.equals("session_status") && SessionRun.isActive(phase)) {
      observe(phase, executionId == null && !run.isIdle() ? run.executionId() : executionId);
    } else if (type.equals("session_status") && SessionRun.outcomeOf(phase) != null) {
      if (run.isIdle() || run.mayBe(executionId)) {
        end(SessionRun.outcomeOf(phase), executionId, null);
      }
    } else if (type.equals("session_already_running")) {
      run = SessionRun.of(SessionRun.Kind.RUNNING, executionId);
    }
  }

  /** The server reads frames in order, so the snapshot also confirms those sent before. */
  private void look(Runnable then) {
    if (looks != null) {
      fresh = false;
      looks.add(then);
      socket.send(Json.of("type", "subscribe", "sessionId", id));
    }
  }

  private void observe(String phase, String executionId) {
    boolean previousRun =
        run.kind() == SessionRun.Kind.STARTING
            && run.executionId() != null
            && !run.executionId().equals(executionId);
    if (SessionRun.isActive(phase)) {
      run = SessionRun.of(SessionRun.Kind.RUNNING, executionId);
    } else if (SessionRun.outcomeOf(phase) == null && !run.isIdle()) {
      // IDLE alone ends nothing. If it is true, REST will say so too.
      run = SessionRun.of(SessionRun.Kind.STARTING, run.executionId());
    } else if (!previousRun) {
      end(SessionRun.outcomeOf(phase), executionId, null);
    }
  }

  private void end(String outcome, String executionId, String error) {
    boolean wasRunning = !run.isIdle();
    run =
        new SessionRun(
            SessionRun.Kind.IDLE,
            executionId == null ? run.executionId() : executionId,
            outcome,
            error);
    if (wasRunning) {
      news.ended(run.executionId(), outcome);
    }
  }

  private void deliverStop() {
    if (stop == null || run.kind() == SessionRun.Kind.STARTING) {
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

  private void answerDone(String askId) {
    if (answers.remove(askId) != null) {
      account.record(stream(), Json.of("kind", "answer_done", "askId", askId));
    }
  }

  private void askRest() {
    SessionRun asked = run;
    Attempt attempt =
        new Attempt(
            verdict -> {
              if (verdict instanceof Verdict.SignIn) {
                account.requireSignIn();
              } else if (verdict instanceof Verdict.Refused refused && refused.status() < 500) {
                gone(refused.error());
              }
              account.advance();
            });
    account.endpoint.api(
        "sessions/" + id,
        null,
        attempt,
        session -> {
          if (run == asked && !SessionRun.isActive(session.string("phase"))) {
            end(SessionRun.outcomeOf(session.string("phase")), null, null);
          }
          if (!fresh || isBusy()) {
            detach();
          }
          attempt.done();
        });
  }

  /** The server has no such session, so no snapshot will come. */
  private void gone(String error) {
    end("failed", null, error);
    looks = new ArrayDeque<>();
    fresh = true;
    new ArrayList<>(answers.keySet()).forEach(this::answerDone);
  }
}
