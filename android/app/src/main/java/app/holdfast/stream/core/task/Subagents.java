package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import java.util.HashSet;
import java.util.Set;

/** The sub-agents that one task has started. The host follows each as a request of its own. */
final class Subagents {
  private final RequestKeeper account;
  private final Set<String> requestIds = new HashSet<>();

  Subagents(RequestKeeper account) {
    this.account = account;
  }

  /** Follows the task of a {@code subagent} event, if the event names one. */
  void follow(Json event) {
    String taskId = event.id("task_id");
    String requestId = event.id("request_id");
    String conversationId = event.id("conversation_id");
    if (!account.endpoint().config.conversations()
        || taskId == null
        || requestId == null
        || conversationId == null) {
      return;
    }
    requestIds.add(requestId);
    if (!account.requests().containsKey(requestId)) {
      account.submit(
          HostRequest.Task.from(
              Json.of("serverId", account.id(), "requestId", requestId, "taskId", taskId)
                  .put("conversationId", conversationId)
                  .put("title", event.string("title"))
                  .put("text", "")
                  .put("subagent", true)));
    }
  }

  /** Whether one of them, at any depth, waits for the user. {@code seen} guards against a cycle. */
  boolean isAsking(Set<String> seen) {
    return requestIds.stream()
        .filter(seen::add)
        .anyMatch(
            id -> account.requests().get(id) instanceof TaskLink child && child.isAsking(seen));
  }
}
