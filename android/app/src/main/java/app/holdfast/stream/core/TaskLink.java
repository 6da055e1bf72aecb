package app.holdfast.stream.core;

import java.util.List;
import java.util.function.Function;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** One request of the task protocol, from its submit or cancel to its terminal event. */
final class TaskLink extends HeldRequest implements EventStream.Listener {
  /** A stream that lasted this long was working, even if its task said nothing. */
  private static final long HEALTHY_MS = 15_000;

  String taskId;
  private final AnswerCourier answers;
  private final Gist gist = new Gist();
  private String cursor;
  private boolean accepted;
  private boolean cancelled;
  private long attachedAt;

  TaskLink(Account account, Json request) {
    super(account, request);
    taskId = request.string("taskId");
    cursor = request.string("cursor");
    accepted = request.flag("accepted");
    answers = new AnswerCourier(account, this);
    request
        .objects("answers")
        .forEach(answer -> answers.add(answer.required("askId"), answer.required("body")));
  }

  /** Asks are named by their task too, because a server may number them within each. */
  static String askKey(String requestId, String askId) {
    return requestId + " " + askId;
  }

  /** One segment of a path. */
  static String segment(String id) {
    return HttpUrl.get("http://localhost")
        .newBuilder()
        .addPathSegment(id)
        .build()
        .encodedPath()
        .substring(1);
  }

  @Override
  boolean isBlocking() {
    return !accepted && !stopped;
  }

  @Override
  boolean isAccepted() {
    return accepted;
  }

  @Override
  Gist gist() {
    return gist;
  }

  @Override
  void answer(String askId, String body) {
    if (answers.add(askId, body)) {
      account.recordNow(id, Json.of("kind", "answer", "askId", askId, "body", body));
      answers.restart();
    }
    gist.closed(askKey(id, askId), account.notifier);
  }

  /** Attaches again from an earlier cursor. */
  void rewind(String earlier) {
    cursor = earlier;
    restart();
  }

  @Override
  void advance() {
    // This needs no network, so it must not wait for one.
    if (stopped && !account.endpoint.config.flag("canCancel")) {
      abandon();
      return;
    }
    super.advance();
    answers.advance();
  }

  @Override
  void hurry(boolean newNetwork) {
    super.hurry(newNetwork);
    answers.hurry(newNetwork);
  }

  @Override
  void close() {
    super.close();
    answers.close();
    gist.closeAll(account.notifier);
  }

  @Override
  void step() {
    if (owesCancel()) {
      if (!isAheadOfCancel()) {
        cancel(attempt());
      }
    } else if (!accepted && isBehind()) {
      show("queued");
    } else if (accepted || !upload()) {
      attach(attempt());
    }
  }

  @Override
  public void onOpen(Headers headers) {
    String named = headers.get("X-Task-Id");
    taskId = taskId == null && named != null && !named.isEmpty() ? named : taskId;
    accepted = true;
    attachedAt = account.environment.loop.clock.elapsed();
    account.record(id, Json.of("kind", "attached", "cursor", cursor, "taskId", taskId));
    show("live");
    account.advance();
  }

  @Override
  public void onEvents(List<SseEvent> events) {
    if (!events.isEmpty() || account.environment.loop.clock.elapsed() - attachedAt >= HEALTHY_MS) {
      progressed();
    }
    for (SseEvent event : events) {
      cursor = event.cursor() == null ? cursor : event.cursor();
      Json record =
          Json.of(
              "kind",
              "event",
              "type",
              event.type(),
              "cursor",
              event.cursor(),
              "data",
              event.data());
      if (SseEvent.isTerminal(event.type())) {
        finish(record, event.type().equals("end"), Json.parse(event.data()));
        return;
      }
      account.record(id, record);
      if (!event.type().equals("thinking") && (gist.wantsText() || !event.type().equals("delta"))) {
        note(event.type(), Json.parse(event.data()));
      }
    }
  }

  private boolean owesCancel() {
    return stopped && !cancelled;
  }

  /** A stopped follow-up is cancelled first, or the end of this task would start it. */
  private boolean isAheadOfCancel() {
    boolean later = false;
    for (HeldRequest other : account.requests.values()) {
      if (later
          && other instanceof TaskLink task
          && task.conversationId.equals(conversationId)
          && task.owesCancel()) {
        return true;
      }
      later |= other == this;
    }
    return false;
  }

  private void abandon() {
    end(Json.of("kind", "abandoned"), null, "");
  }

  private void cancel(Attempt attempt) {
    String path =
        (taskId == null ? "requests/" + segment(id) : "tasks/" + segment(taskId)) + "/cancel";
    account.endpoint.call(
        account.endpoint.post(path, "{}"),
        attempt,
        reply -> {
          Verdict verdict = reply.verdict(account.environment.loop.clock.wall());
          if (verdict instanceof Verdict.Refused
              && (reply.status() == 404 || reply.status() == 405)) {
            abandon();
          } else if (verdict != null) {
            // Stop always arrives: no error parks it.
            attempt.fail(
                verdict instanceof Verdict.Refused ? new Verdict.Transport(null) : verdict);
          } else {
            onCancelled(Json.parse(reply.body()));
            attempt.done();
          }
        });
  }

  private void onCancelled(Json task) {
    cancelled = true;
    taskId = taskId == null ? task.id("task_id") : taskId;
    // Without a task id, attaching could be a submit.
    if (taskId == null || (!accepted && "cancelled".equals(task.string("status")))) {
      endCancelled();
    }
    accepted = true;
    progressed();
  }

  private void attach(Attempt attempt) {
    if (is("queued", "uploading")) {
      show("connecting");
    }
    Json message =
        Json.of(
                "request_id",
                id,
                "text",
                request.required("text"),
                "conversation_id",
                conversationId)
            .put("agent", request.string("agent"))
            .put("task_id", taskId)
            .put("attachments", attachmentIds())
            .put("folder", request.string("folder"))
            .put("agent_session", request.string("agentSession"));
    Request.Builder post =
        account.endpoint.post("message", message.toString()).header("Accept", "text/event-stream");
    if (cursor != null) {
      post.headers(
          post.build()
              .headers()
              .newBuilder()
              .addUnsafeNonAscii("Last-Event-ID", cursor.replaceAll("[\r\n]", ""))
              .build());
    }
    account.endpoint.open(post, attempt, new EventStream(account, attempt, this));
  }

  private void finish(Json record, boolean completed, Json data) {
    if (completed) {
      end(record, Notice.Outcome.FINISHED, data.string("text", gist.preview()));
    } else if ("cancelled".equals(data.string("code"))) {
      end(record, Notice.Outcome.STOPPED, "");
    } else {
      end(record, Notice.Outcome.FAILED, data.string("error", ""));
    }
  }

  private void note(String type, Json data) {
    switch (type) {
      case "ack" -> {
        taskId = taskId == null ? data.id("task_id") : taskId;
        account.advance();
      }
      case "delta" -> gist.addText(data.string("text", ""));
      case "tool" ->
          gist.tool(
              data.string("tool_id"),
              data.string("title"),
              data.string("status", "running").equals("running"));
      case "plan" -> gist.plan(data.objects("items"), "text");
      case "ask" -> asked(data.string("ask_id", ""), data);
      case "ask_done" -> gist.closed(askKey(id, data.string("ask_id")), account.notifier);
      default -> {}
    }
  }

  private void asked(String askId, Json ask) {
    if (answers.has(askId)) {
      return;
    }
    Function<String, String> action =
        kind ->
            ask.objects("options").stream()
                .filter(option -> kind.equals(option.string("kind")))
                .map(
                    option ->
                        Actions.answer(
                            account.id,
                            id,
                            askId,
                            Json.of("ask_id", askId, "option_id", option.string("id"))))
                .findFirst()
                .orElse(null);
    gist.asked(askKey(id, askId));
    account.notifier.ask(
        subject(),
        askKey(id, askId),
        ask.string("title", ""),
        ask.string("detail", ""),
        action.apply("allow"),
        action.apply("deny"));
  }
}
