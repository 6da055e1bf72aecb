package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.RetryingOperation;
import app.holdfast.stream.core.model.Json;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Delivers a task's Stop, until the server itself confirms or refuses it. */
final class StopSender extends RetryingOperation<AccountContext> {
  private static final List<String> TASK_STATUSES =
      Arrays.asList("queued", "running", "waiting", "completed", "failed", "cancelled");

  boolean confirmed;

  /** Whether the cancel's result is unknown, so that only the task's stream can tell. */
  boolean inDoubt;

  private final TaskLink task;
  private final Queue<String> withdrawFirst;

  StopSender(AccountContext account, TaskLink task, List<String> withdrawFirst) {
    super(account, null);
    this.task = task;
    this.withdrawFirst = new ArrayDeque<>(withdrawFirst);
  }

  @Override
  protected void step() {
    String followUp = withdrawFirst.peek();
    Attempt attempt = attempt();
    account
        .endpoint()
        .call(
            followUp == null ? task.calls.cancel(task.taskId) : task.calls.withdraw(followUp, null),
            attempt,
            result -> {
              Failure failure = result.failure(account.environment().loop.clock.wall());
              if (failure == null) {
                onSuccess(Json.parse(result.body()), attempt);
              } else if (failure instanceof Failure.Refused refused) {
                onRefusal(refused, attempt);
              } else {
                attempt.fail(failure);
              }
            });
  }

  @Override
  protected void rejected(Failure.Rejected failure) {
    if (withdrawFirst.poll() == null) {
      task.rejected(failure);
    }
  }

  private void onSuccess(Json body, Attempt attempt) {
    boolean cancelled = "cancelled".equals(body.string("status"));
    // A proxy's JSON may have a status too, but it names no task.
    if (!TASK_STATUSES.contains(body.string("status"))
        || !(cancelled || body.id("task_id") != null)) {
      inDoubt = true;
      attempt.fail(new Failure.Transport(null));
      return;
    }
    resetBackOff();
    attempt.done();
    if (withdrawFirst.poll() == null) {
      confirmed = true;
      task.onCancelled(body.id("task_id"), cancelled && !body.flag("started"));
    }
  }

  private void onRefusal(Failure.Refused refusal, Attempt attempt) {
    inDoubt |= is("lost");
    if (refusal.code() == null || (refusal.status() != 404 && refusal.status() != 405)) {
      attempt.fail(refusal);
      return;
    }
    attempt.done();
    if (withdrawFirst.poll() == null) {
      task.abandon();
    }
  }
}
