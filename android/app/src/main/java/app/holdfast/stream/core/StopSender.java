package app.holdfast.stream.core;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Delivers a task's Stop. Only the task's status confirms it, and only the server's own error
 * refuses it.
 */
final class StopSender extends Errand {
  private static final List<String> TASK_STATUSES =
      Arrays.asList("queued", "running", "waiting", "completed", "failed", "cancelled");

  boolean confirmed;

  /**
   * The cancel may have worked unconfirmed, or may never get through. The task's stream will tell.
   */
  boolean inDoubt;

  private final TaskLink task;
  private final Queue<String> withdrawFirst;

  StopSender(Account account, TaskLink task) {
    super(account);
    this.task = task;
    withdrawFirst = new ArrayDeque<>(task.request.strings("withdrawFirst"));
  }

  @Override
  boolean isInsistent() {
    return true;
  }

  @Override
  void step() {
    String followUp = withdrawFirst.peek();
    String path =
        task.taskId != null && followUp == null
            ? "tasks/" + TaskLink.segment(task.taskId)
            : "requests/" + TaskLink.segment(followUp == null ? task.id : followUp);
    Attempt attempt = attempt();
    account.endpoint.call(
        account.endpoint.post(path + "/cancel", "{}"),
        attempt,
        reply -> {
          Verdict verdict = reply.verdict(account.environment.loop.clock.wall());
          if (verdict == null) {
            onSuccess(Json.parse(reply.body()), attempt);
          } else if (verdict instanceof Verdict.Refused refused) {
            onRefusal(refused, attempt);
          } else {
            attempt.fail(verdict);
          }
        });
  }

  @Override
  void rejected(Verdict.Rejected verdict) {
    if (withdrawFirst.poll() == null) {
      task.rejected(verdict);
    }
  }

  private void onSuccess(Json body, Attempt attempt) {
    boolean cancelled = "cancelled".equals(body.string("status"));
    // A proxy's JSON may have a status too, but it names no task.
    if (!TASK_STATUSES.contains(body.string("status"))
        || !(cancelled || body.id("task_id") != null)) {
      inDoubt = true;
      attempt.fail(new Verdict.Transport(null));
      return;
    }
    progressed();
    attempt.done();
    if (withdrawFirst.poll() == null) {
      confirmed = true;
      task.onCancelled(body.id("task_id"), cancelled && !body.flag("started"));
    }
  }

  private void onRefusal(Verdict.Refused refusal, Attempt attempt) {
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
