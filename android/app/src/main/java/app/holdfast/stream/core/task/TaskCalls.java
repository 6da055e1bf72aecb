package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.Bodies;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import java.util.List;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** The HTTP requests about one task. A task id or a cursor may be null. */
final class TaskCalls {
  private final Endpoint endpoint;
  private final HostRequest.Task task;

  TaskCalls(Endpoint endpoint, HostRequest.Task task) {
    this.endpoint = endpoint;
    this.task = task;
  }

  /** One segment of a path. */
  static String segment(String id) {
    HttpUrl.Builder url = HttpUrl.get("http://localhost").newBuilder();
    return url.addPathSegment(id).build().encodedPath().substring(1);
  }

  /**
   * Opens the task's stream. Where it can, that is a GET, which can run nothing. {@code onPost}
   * runs on a worker thread when a message is about to leave.
   */
  Request.Builder stream(String taskId, String cursor, List<String> attachments, Runnable onPost) {
    Request.Builder call =
        endpoint.config.conversations() && taskId != null
            ? endpoint.to("tasks/" + segment(taskId) + "/events?view=compact")
            : endpoint
                .to("message")
                .post(Bodies.json(message(taskId, attachments).toString(), onPost));
    Headers.Builder headers = call.build().headers().newBuilder();
    if (cursor != null) {
      headers.addUnsafeNonAscii("Last-Event-ID", cursor.replaceAll("[\r\n]", ""));
    }
    return call.headers(headers.set("Accept", "text/event-stream").build());
  }

  /**
   * Stops the task. A message that the server has never seen tells it its {@code after} here, so
   * that a follow-up still depends on the message before it.
   */
  Request.Builder cancel(String taskId) {
    if (taskId == null) {
      return withdraw(task.base().requestId(), task.after());
    }
    Json body = task.descendants() ? Json.of("descendants", true) : Json.of();
    return endpoint.post("tasks/" + segment(taskId) + "/cancel", body.toString());
  }

  /** Stops a message by its request id, whether or not the server has seen it. */
  Request.Builder withdraw(String requestId, String after) {
    String path = "requests/" + segment(requestId) + "/cancel";
    return endpoint.post(path, Json.of("after", after).toString());
  }

  private Json message(String taskId, List<String> attachments) {
    HostRequest.Base base = task.base();
    return Json.parse(task.extraFields())
        .put("request_id", base.requestId())
        .put("text", base.text())
        .put("conversation_id", task.remoteConversationId())
        .put("agent", base.agent())
        .put("task_id", taskId)
        .put("attachments", attachments)
        .put("folder", base.folder())
        .put("agent_session", base.agentSession())
        .put("view", endpoint.config.conversations() ? "compact" : null)
        .put("after", task.after());
  }
}
