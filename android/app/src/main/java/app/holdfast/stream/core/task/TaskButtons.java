package app.holdfast.stream.core.task;

import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.Approval;
import app.holdfast.stream.core.notify.Notifier;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes the buttons of one task's notifications.
 *
 * @param outline the task as a {@code TaskRequest} with no message, which is enough to stop it, to
 *     answer it and, on a server that keeps conversations, to follow it
 */
record TaskButtons(Subject subject, Json outline) {
  /** The part of an outline that every task has. {@code taskId} may be null. */
  static TaskButtons of(Subject subject, String requestId, String taskId) {
    Target target = subject.target();
    Json outline =
        Json.of("protocol", "task", "serverId", target.serverId(), "requestId", requestId)
            .put("taskId", taskId)
            .put("conversationId", target.conversationId())
            .put("title", subject.title())
            .put("text", "");
    return new TaskButtons(subject, outline);
  }

  Press stop() {
    return control(null, "");
  }

  /** Announces one of the task's asks, with all the buttons that it can have. */
  void announce(Json ask, Notifier notifier) {
    String askId = ask.string("ask_id", "");
    Approval approval = Approval.of(ask);
    Function<Approval.Option, Press> choice =
        option -> answer(askId, Json.of("option_id", option.id()), option.label());
    Json blank = approval.isReadable() ? blankOf(ask) : null;
    Press typed = blank == null ? null : answer(askId, blank, "");
    String key = TaskLink.askKey(requestId(), askId);
    notifier.ask(subject, key, approval, new Notifier.AskButtons(choice, typed, stop()));
  }

  /** It names no settings, so it runs with those that the conversation has. */
  Press followUp() {
    Json request =
        Json.of("protocol", "task", "conversationId", outline.string("conversationId"))
            .put("remoteConversationId", subject.target().conversationId())
            .put("agent", outline.string("agent"));
    return Press.FollowUp.to(requestId(), subject, request);
  }

  /**
   * The body that a typed text completes, or null. That takes free text, or a form with one text
   * field and at most one optional other, which is how an agent asks "one of these, or your own".
   */
  private static Json blankOf(Json ask) {
    if (ask.flag("truncated") || ask.has("markdown") || !ask.objects("hunks").isEmpty()) {
      return null;
    }
    List<Json> others = ask.objects("fields");
    if (others.isEmpty()) {
      return ask.flag("free_text") ? Json.of() : null;
    }
    List<Json> texts =
        others.stream()
            .filter(field -> "text".equals(field.string("type")))
            .collect(Collectors.toList());
    others.removeAll(texts);
    boolean oneQuestion =
        texts.size() == 1
            && others.size() <= 1
            && others.stream().noneMatch(field -> field.flag("required"));
    return oneQuestion ? Json.of("values", Json.of(texts.get(0).string("id", ""), "")) : null;
  }

  private Press answer(String askId, Json body, String words) {
    return control(new Answer(askId, body.put("ask_id", askId).toString()), words);
  }

  private Press control(Answer answer, String words) {
    UserAction action = new UserAction(subject.target().serverId(), requestId(), null, answer);
    return new Press.Control(subject, action, words, outline);
  }

  private String requestId() {
    return outline.required("requestId");
  }
}
