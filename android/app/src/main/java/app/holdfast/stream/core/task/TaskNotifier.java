package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.notify.RunSummary;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Reads as much of a task's events as its notifications need. */
final class TaskNotifier {
  final RunSummary summary = new RunSummary();
  private final AccountContext account;
  private final String requestId;

  /** The asks of the batch being read. In a backlog, another device may have answered them. */
  private final Map<String, Json> newAsks = new LinkedHashMap<>();

  TaskNotifier(AccountContext account, String requestId) {
    this.account = account;
    this.requestId = requestId;
  }

  /** How a terminal event is announced, or null if another task's result already covers it. */
  static Notice.Outcome outcomeOf(String type, Json data) {
    if (type.equals("error")) {
      return switch (data.string("code", "")) {
        case "skipped" -> null;
        case "cancelled" -> Notice.Outcome.STOPPED;
        default -> Notice.Outcome.FAILED;
      };
    } else if (data.has("steered_into")) {
      return null;
    }
    return data.string("cut_off") == null ? Notice.Outcome.FINISHED : Notice.Outcome.CUT_OFF;
  }

  /** The text under a terminal event's announcement. */
  String previewOf(String type, Json data) {
    if (type.equals("end")) {
      return data.string("text", summary.preview());
    }
    return "cancelled".equals(data.string("code")) ? "" : data.string("error", "");
  }

  /** Parses an event only if it needs to, because a fast stream is mostly deltas. */
  void read(SseEvent event) {
    switch (event.type()) {
      case "delta" -> {
        if (summary.wantsText()) {
          summary.addText(event.fields().string("text", ""));
        }
      }
      case "tool" -> {
        Json tool = event.fields();
        boolean running = tool.string("status", "running").equals("running");
        summary.tool(tool.string("tool_id"), tool.string("title"), running);
      }
      case "plan" -> summary.plan(event.fields().objects("items"), "text");
      case "ask" -> {
        Json ask = event.fields();
        newAsks.put(ask.string("ask_id", ""), ask);
      }
      case "ask_done" -> closeAsk(event.fields().string("ask_id"));
      default -> {}
    }
  }

  /** Announces the asks that are still open at the end of a batch. */
  void announceAsks(Supplier<TaskButtons> buttons, AnswerSender answers) {
    newAsks.forEach(
        (askId, ask) -> {
          if (!answers.has(askId)) {
            summary.asked(TaskLink.askKey(requestId, askId));
            buttons.get().announce(ask, account.notifier());
          }
        });
    newAsks.clear();
  }

  void closeAsk(String askId) {
    newAsks.remove(askId);
    summary.closed(TaskLink.askKey(requestId, askId), account.notifier());
  }

  /** Takes away the task's asks, also those that a push or an earlier process announced. */
  void withdrawAsks() {
    account.notifier().withdraw(posted -> TaskNews.isAskOf(requestId, posted));
  }
}
