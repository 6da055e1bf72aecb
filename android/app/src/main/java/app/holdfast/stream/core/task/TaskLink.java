package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Bodies;
import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.journal.JournalLine;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.Approval;
import app.holdfast.stream.core.notify.RunSummary;
import java.util.List;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** One request of the task protocol, from its submit or cancel to its terminal event. */
public final class TaskLink extends HeldRequest implements EventStream.Listener {
  /** A stream that lasted this long was working, even if its task said nothing. */
  private static final long HEALTHY_MS = 15_000;

  String taskId;
  private final AnswerSender answers;
  private final StopSender stop;
  private final RunSummary summary = new RunSummary();
  private String cursor;
  private boolean accepted;
  private boolean posted;
  private long attachedAt;

  public TaskLink(RequestKeeper account, HostRequest.Task request) {
    super(account, request.base());
    taskId = request.taskId();
    cursor = request.cursor();
    accepted = request.accepted();
    stop = new StopSender(account, this, request.withdrawFirst());
    answers = new AnswerSender(account, this);
    request.answers().forEach(answers::add);
  }

  /** An ask's key includes its request, because a server may number asks within each task. */
  public static String askKey(String requestId, String askId) {
    return requestId + " " + askId;
  }

  /** One segment of a path. */
  static String segment(String id) {
    HttpUrl.Builder url = HttpUrl.get("http://localhost").newBuilder();
    return url.addPathSegment(id).build().encodedPath().substring(1);
  }

  @Override
  protected boolean isBlocking() {
    return !accepted && !stopped;
  }

  @Override
  protected boolean isAccepted() {
    return accepted;
  }

  @Override
  public Json state() {
    return owesCancel() ? stop.state() : super.state();
  }

  @Override
  protected RunSummary summary() {
    return summary;
  }

  @Override
  public void answer(Answer answer) {
    if (answers.add(answer)) {
      account.recordNow(id, answer.toEntry());
      answers.restart();
    }
    summary.closed(askKey(id, answer.askId()), account.notifier());
  }

  /** Attaches again from an earlier cursor. */
  public void rewind(String earlier) {
    cursor = earlier;
    // For a refused message that would be a submit, which only the user may ask for.
    if (accepted || !isWaitingForUser()) {
      restart();
    }
  }

  /** Called once the server has the cancel. {@code named} is its task id, or null. */
  void onCancelled(String named, boolean neverRan) {
    taskId = taskId == null ? named : taskId;
    // Without a task id, attaching could be a submit.
    if (taskId == null || (!accepted && neverRan)) {
      endCancelled();
    } else {
      accepted = true;
      restart();
    }
  }

  /** Stops listening, because the server has no cancel route. */
  void abandon() {
    end(Json.of("kind", "abandoned"), null, "");
  }

  @Override
  public void restart() {
    stop.restart();
    super.restart();
  }

  @Override
  public void advance() {
    // This needs no network, so it must not wait for one.
    if (stopped && !account.endpoint().config.canCancel()) {
      abandon();
      return;
    }
    if (owesCancel() && !mustCancelFollowUpFirst()) {
      stop.advance();
    }
    super.advance();
    answers.advance();
  }

  @Override
  public void retryNow(boolean dropConnections) {
    super.retryNow(dropConnections);
    stop.retryNow(dropConnections);
    answers.retryNow(dropConnections);
  }

  @Override
  public void close() {
    super.close();
    stop.close();
    answers.close();
    summary.closeAll(account.notifier());
  }

  @Override
  protected void step() {
    // While a Stop is owed, attach only if its result is in doubt and attaching cannot be a submit.
    if (owesCancel() && !(stop.inDoubt && accepted && taskId != null)) {
      return;
    } else if (!accepted && isQueued()) {
      setState("queued");
    } else if (accepted || !upload()) {
      attach(attempt());
    }
  }

  @Override
  public void onOpen(Headers headers) {
    String named = headers.get("X-Task-Id");
    taskId = taskId == null && named != null && !named.isEmpty() ? named : taskId;
    accepted = true;
    attachedAt = account.environment().loop.clock.elapsed();
    account.record(id, Json.of("kind", "attached", "cursor", cursor, "taskId", taskId));
    setState("live");
    account.advance();
  }

  @Override
  public void onEvents(List<SseEvent> events) {
    if (!events.isEmpty()
        || account.environment().loop.clock.elapsed() - attachedAt >= HEALTHY_MS) {
      resetBackOff();
    }
    for (SseEvent event : events) {
      cursor = event.cursor() == null ? cursor : event.cursor();
      Json record =
          Json.of("kind", "event", "type", event.type(), "cursor", event.cursor())
              .put("data", event.data());
      if (JournalLine.isTerminal(event.type())) {
        finish(record, event.type().equals("end"), Json.parse(event.data()));
        return;
      }
      account.record(id, record);
      if (!event.type().equals("thinking")
          && (summary.wantsText() || !event.type().equals("delta"))) {
        note(event.type(), Json.parse(event.data()));
      }
    }
  }

  private boolean owesCancel() {
    return stopped && !stop.confirmed;
  }

  /** Ending this task would start its follow-up, so a stopped follow-up is cancelled first. */
  private boolean mustCancelFollowUpFirst() {
    boolean later = false;
    for (HeldRequest other : account.requests().values()) {
      if (later
          && other instanceof TaskLink task
          && isInConversationOf(task)
          && task.owesCancel()) {
        return true;
      }
      later |= other == this;
    }
    return false;
  }

  private void attach(Attempt attempt) {
    if (is("queued", "uploading")) {
      setState("connecting");
    }
    Json body =
        Json.of("request_id", id, "text", request.text())
            .put("conversation_id", request.conversationId())
            .put("agent", request.agent())
            .put("task_id", taskId)
            .put("attachments", attachmentIds())
            .put("folder", request.folder())
            .put("agent_session", request.agentSession());
    Runnable onWrite = () -> account.environment().loop.post(this::notePosting);
    Request.Builder post = account.endpoint().to("message").header("Accept", "text/event-stream");
    post.post(Bodies.json(body.toString(), onWrite));
    if (cursor != null) {
      Headers.Builder headers = post.build().headers().newBuilder();
      post.headers(
          headers.addUnsafeNonAscii("Last-Event-ID", cursor.replaceAll("[\r\n]", "")).build());
    }
    account.endpoint().open(post, attempt, new EventStream(account, attempt, this));
  }

  private void notePosting() {
    if (!posted && !accepted && account.requests().get(id) == this) {
      posted = true;
      account.record(id, Json.of("kind", "posting"));
    }
  }

  private void finish(Json record, boolean completed, Json data) {
    if (completed) {
      Notice.Outcome outcome =
          data.string("cut_off") == null ? Notice.Outcome.FINISHED : Notice.Outcome.CUT_OFF;
      end(record, outcome, data.string("text", summary.preview()));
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
      case "delta" -> summary.addText(data.string("text", ""));
      case "tool" -> {
        boolean running = data.string("status", "running").equals("running");
        summary.tool(data.string("tool_id"), data.string("title"), running);
      }
      case "plan" -> summary.plan(data.objects("items"), "text");
      case "ask" -> asked(data.string("ask_id", ""), data);
      case "ask_done" -> {
        answers.askClosed(data.id("ask_id"));
        summary.closed(askKey(id, data.string("ask_id")), account.notifier());
      }
      default -> {}
    }
  }

  private void asked(String askId, Json ask) {
    if (answers.has(askId)) {
      return;
    }
    summary.asked(askKey(id, askId));
    account
        .notifier()
        .ask(
            subject(),
            askKey(id, askId),
            Approval.of(ask),
            option -> {
              String body = Json.of("ask_id", askId, "option_id", option.id()).toString();
              return new UserAction(account.id(), id, null, new Answer(askId, body));
            });
  }
}
