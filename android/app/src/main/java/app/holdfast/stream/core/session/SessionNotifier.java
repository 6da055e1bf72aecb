package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.Approval;
import app.holdfast.stream.core.notify.Notifier;
import app.holdfast.stream.core.notify.RunSummary;
import java.util.UUID;
import java.util.function.Function;

/** Notifies the user about one session. A result waits until the sub-agents have ended too. */
public final class SessionNotifier {
  RunSummary summary = new RunSummary();
  String conversationId;
  String title = "";
  private final RequestKeeper account;
  private final FollowedSession session;
  private String error = "";
  private boolean cutOff;

  /** When this device first saw the run, or null. */
  private Long startedAt;

  /** The key, outcome and preview of a run that is yet to be announced, or null. */
  private Json result;

  SessionNotifier(RequestKeeper account, FollowedSession session) {
    this.account = account;
    this.session = session;
  }

  public void name(String conversationId, String title) {
    this.conversationId = conversationId;
    this.title = title;
  }

  /** A sub-agent has no conversation that the host knows of, so it is named by its session. */
  Subject subject() {
    return new Subject(new Target(account.id(), conversationId, session.id), title);
  }

  ServiceNotification.Progress progress() {
    startedAt = startedAt == null ? account.environment().loop.clock.wall() : startedAt;
    return summary.progress(startedAt);
  }

  Press stopButton() {
    return SessionButtons.stopRun(subject(), session.stream(), session.run.executionId());
  }

  /** What a later process needs in order to go on. */
  Json describe() {
    return Json.of("conversationId", conversationId, "title", title, "result", result);
  }

  void restore(Json described) {
    name(described.string("conversationId"), described.string("title", ""));
    result = described.has("result") ? described.object("result") : null;
  }

  void receive(String type, Json data) {
    switch (type) {
      case "content_delta" -> summary.addText(data.string("delta", ""));
      case "session_snapshot" ->
          summary.addText(summary.preview().isEmpty() ? data.string("text", "") : "");
      case "error" -> error = data.string("message", "");
      case "tool_call_start" ->
          summary.tool(data.string("tool_call_id"), data.string("tool_name"), true);
      case "tool_call_result" -> summary.tool(data.string("tool_call_id"), null, false);
      case "todo_updated" -> summary.plan(data.objects("todos"), "content");
      case "message_end" -> cutOff = data.string("cut_off") != null;
      case "tool_approval_request", "ask_user_questions" -> asked(data);
      case "tool_approval_resolved", "ask_user_questions_cancelled" ->
          summary.closed(data.string("requestId"), account.notifier());
      default -> {}
    }
  }

  /** Either argument may be null. A run that was rolled back has failed. */
  void ended(String executionId, String outcome) {
    summary.closeAll(account.notifier());
    String key = executionId == null ? UUID.randomUUID().toString() : executionId;
    // Mao ran a queued text under our id. Our own run is yet to come, and needs its own key.
    if (account.requests().get(key) instanceof SessionSend send && send.isDisplaced()) {
      key += ":queued";
    }
    if (result == null || !key.equals(result.string("key"))) {
      String preview =
          "completed".equals(outcome)
              ? summary.preview()
              : "cancelled".equals(outcome) ? "" : error;
      result =
          Json.of("key", key, "outcome", outcome)
              .put("preview", Notifier.shorten(preview))
              .put("cutOff", cutOff);
    }
    summary = new RunSummary();
    error = "";
    cutOff = false;
    startedAt = null;
  }

  /** Announces the result, if there is one. A sub-agent's is part of its parent's. */
  void announce() {
    Json due = result;
    result = null;
    if (due == null || session.parentId != null) {
      return;
    }
    Notice.Outcome outcome =
        switch (due.string("outcome", "")) {
          case "completed" -> due.flag("cutOff") ? Notice.Outcome.CUT_OFF : Notice.Outcome.FINISHED;
          case "cancelled" -> Notice.Outcome.STOPPED;
          default -> Notice.Outcome.FAILED;
        };
    String key = due.required("key");
    Press followUp = SessionButtons.followUp(subject(), key);
    account.notifier().result(subject(), key, outcome, due.string("preview", ""), null, followUp);
  }

  private void asked(Json frame) {
    String askId = frame.string("requestId", "");
    if (session.hasAnswered(askId)) {
      return;
    }
    summary.asked(askId);
    Approval approval = Approval.ofFrame(frame);
    Function<Approval.Option, Press> choice =
        option -> {
          Json body =
              Json.of("type", "tool_approval", "sessionId", session.id, "requestId", askId)
                  .put("approved", option == approval.allow());
          Answer answer = new Answer(askId, body.toString());
          UserAction action = new UserAction(account.id(), session.stream(), null, answer);
          return new Press.Control(subject(), action, option.label(), Json.of());
        };
    account
        .notifier()
        .ask(subject(), askId, approval, new Notifier.AskButtons(choice, null, stopButton()));
  }
}
