package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.HttpResult;
import app.holdfast.stream.core.http.RetryingOperation;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Delivers a task's answers. Each is kept until the server itself takes or refuses it. */
final class AnswerSender extends RetryingOperation<AccountContext> {
  /** The statuses with which the server says that it will never take an answer. */
  private static final List<Integer> FINAL_REFUSALS =
      Arrays.asList(400, 404, 405, 409, 410, 413, 422);

  private final TaskLink task;
  private final Set<String> seen = new HashSet<>();
  private final Set<String> closedAsks = new HashSet<>();

  /** The answer that was tried longest ago comes first, so that none holds up the rest. */
  private final Map<String, String> waiting = new LinkedHashMap<>();

  private final Set<String> tried = new HashSet<>();
  private final Set<String> refused = new HashSet<>();

  AnswerSender(AccountContext account, TaskLink task) {
    super(account, null);
    this.task = task;
  }

  /** Returns false if that ask already has an answer. */
  boolean add(Answer answer) {
    return seen.add(answer.askId()) && waiting.put(answer.askId(), answer.body()) == null;
  }

  boolean has(String askId) {
    return seen.contains(askId);
  }

  boolean isIdle() {
    return waiting.isEmpty();
  }

  Notice.Delivery deliveryOf(String askId) {
    if (waiting.containsKey(askId)) {
      return isClosed() ? Notice.Delivery.REFUSED : Notice.Delivery.WAITING;
    }
    return refused.contains(askId) ? Notice.Delivery.REFUSED : Notice.Delivery.DELIVERED;
  }

  /** Drops the answer to an ask that the stream has reported closed. */
  void askClosed(String askId) {
    closedAsks.add(askId);
    done(askId);
  }

  @Override
  public void advance() {
    if (!waiting.isEmpty()) {
      super.advance();
    }
  }

  @Override
  protected void step() {
    String askId = untried() == null ? waiting.keySet().iterator().next() : untried();
    if (closedAsks.contains(askId)) {
      refused.add(askId);
      done(askId);
      advance();
    } else if (task.taskId != null) {
      Attempt attempt = attempt();
      String path = "tasks/" + TaskCalls.segment(task.taskId) + "/answers";
      account
          .endpoint()
          .call(
              account.endpoint().post(path, waiting.get(askId)),
              attempt,
              result -> onResult(askId, result, attempt));
    }
  }

  /** The server no longer has the task, so it wants none of its answers. */
  @Override
  protected void rejected(Failure.Rejected failure) {
    refused.addAll(waiting.keySet());
    new ArrayList<>(waiting.keySet()).forEach(this::done);
  }

  private void onResult(String askId, HttpResult result, Attempt attempt) {
    Failure failure = result.failure(account.environment().loop.clock.wall());
    if (failure != null && !(failure instanceof Failure.Refused)) {
      attempt.fail(failure);
      return;
    }
    boolean settled =
        failure instanceof Failure.Refused refusal
            ? refusal.code() != null && FINAL_REFUSALS.contains(refusal.status())
            : isOwnSuccess(result);
    if (settled && failure != null) {
      refused.add(askId);
    }
    if (settled || !waiting.containsKey(askId)) {
      done(askId);
      attempt.done();
      return;
    }
    tried.add(askId);
    waiting.put(askId, waiting.remove(askId));
    attempt.fail(untried() == null ? new Failure.Transport(null) : null);
  }

  /** The server's own success names the task, or is an empty object with a trace id. */
  private boolean isOwnSuccess(HttpResult result) {
    boolean traced =
        result.headers().get("X-Trace-Id") != null && result.body().trim().equals("{}");
    return traced || task.taskId.equals(Json.parse(result.body()).id("task_id"));
  }

  private String untried() {
    return waiting.keySet().stream()
        .filter(askId -> !tried.contains(askId))
        .findFirst()
        .orElse(null);
  }

  private void done(String askId) {
    if (waiting.remove(askId) != null) {
      account.record(task.id, Json.of("kind", "answer_done", "askId", askId));
      resetBackOff();
    }
  }
}
