package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.notify.Notifier;
import java.util.HashMap;
import java.util.Map;

/** Keeps notifications in step with what a server says of tasks that no stream is following. */
public final class TaskNews {
  private TaskNews() {}

  /** Announces a decrypted push, under the key that the task's stream would use. */
  public static void announce(String serverId, Json push, Notifier notifier) {
    String type = push.string("type", "");
    String requestId = push.string("request_id");
    String conversationId = push.string("conversation_id");
    if (type.equals("test")) {
      notifier.pushTest();
      return;
    } else if (requestId == null || conversationId == null || notifier.hasAnnounced(requestId)) {
      return;
    }
    Subject subject =
        new Subject(new Target(serverId, conversationId, null), push.string("title", ""));
    TaskButtons buttons = TaskButtons.of(subject, requestId, push.id("task_id"));
    buttons.outline().put("pushed", true);
    String text = push.string("text", "");
    switch (type) {
      case "ask" -> buttons.announce(push.object("ask"), notifier);
      case "completed", "failed" -> {
        notifier.withdraw(posted -> isAskOf(requestId, posted));
        // A failure may be a sub-agent's, which takes no messages, and a push does not say.
        boolean failed = type.equals("failed");
        Notice.Outcome outcome = failed ? Notice.Outcome.FAILED : Notice.Outcome.FINISHED;
        notifier.result(subject, requestId, outcome, text, 0L, failed ? null : buttons.followUp());
      }
      default -> {}
    }
  }

  /**
   * Takes away what a page of the conversation list shows to be read, answered or deleted. The host
   * reads the page as it passes, because a frozen app could act on it hours late.
   */
  public static void withdrawSettled(RequestKeeper account, String page) {
    if (account.notifier().posted().isEmpty()) {
      return;
    }
    Map<String, Json> rows = new HashMap<>();
    Json.parse(page).objects("conversations").forEach(row -> rows.put(row.string("id", ""), row));
    account
        .notifier()
        .withdraw(
            posted -> {
              Json row = rows.get(posted.target().conversationId());
              return row != null && (row.flag("deleted") || isSettled(posted, row, account));
            });
  }

  static boolean isAskOf(String requestId, Posted posted) {
    return posted.kind() == Posted.Kind.ASK
        && posted.key().startsWith(TaskLink.askKey(requestId, ""));
  }

  private static boolean isSettled(Posted posted, Json row, RequestKeeper account) {
    if (posted.kind() == Posted.Kind.ASK) {
      // A stream may be ahead of the list, and closes its own asks.
      return !"waiting".equals(row.string("activity"))
          && account.requests().keySet().stream().noneMatch(id -> isAskOf(id, posted));
    }
    return posted.rev() != null
        && row.number("read_rev", 0) >= Math.max(posted.rev(), row.number("result_rev", 0));
  }
}
