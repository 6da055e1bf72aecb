package app.holdfast.stream.core;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Delivers a task's answers, beside its stream. */
final class AnswerCourier extends Errand {
  /** Answers that the server will never take, however often they are sent. */
  private static final List<Integer> HOPELESS = Arrays.asList(400, 404, 405, 409, 410, 413, 422);

  private final TaskLink task;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, String> waiting = new LinkedHashMap<>();

  AnswerCourier(Account account, TaskLink task) {
    super(account);
    this.task = task;
  }

  /** False when that ask has had its answer. */
  boolean add(String askId, String body) {
    return seen.add(askId) && waiting.put(askId, body) == null;
  }

  boolean has(String askId) {
    return seen.contains(askId);
  }

  @Override
  void step() {
    if (waiting.isEmpty() || task.taskId == null) {
      return;
    }
    Attempt attempt = attempt();
    String path = "tasks/" + TaskLink.segment(task.taskId) + "/answers";
    account.endpoint.call(
        account.endpoint.post(path, waiting.values().iterator().next()),
        attempt,
        reply -> {
          Verdict verdict = reply.verdict(account.environment.loop.clock.wall());
          if (verdict == null || HOPELESS.contains(reply.status())) {
            delivered();
            attempt.done();
          } else {
            attempt.fail(
                verdict instanceof Verdict.Refused ? new Verdict.Transport(null) : verdict);
          }
        });
  }

  @Override
  void rejected(Verdict.Rejected verdict) {
    delivered();
  }

  private void delivered() {
    String askId = waiting.keySet().iterator().next();
    waiting.remove(askId);
    account.record(task.id, Json.of("kind", "answer_done", "askId", askId));
    progressed();
  }
}
