package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.ServiceNotification;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What notifications show of a run: the start of its reply, its progress and its open asks. */
public final class RunSummary {
  private static final int PREVIEW_CHARS = 400;

  private final StringBuilder preview = new StringBuilder();
  private final Set<String> asks = new HashSet<>();
  private final Map<String, String> tools = new LinkedHashMap<>();
  private String planStep;
  private int planDone;
  private int planTotal;

  /** False once it has enough, so that later deltas need not be parsed. */
  public boolean wantsText() {
    return preview.length() < PREVIEW_CHARS;
  }

  public void addText(String text) {
    preview.append(text, 0, Math.min(text.length(), Math.max(PREVIEW_CHARS - preview.length(), 0)));
  }

  public String preview() {
    return preview.toString();
  }

  /** {@code title} may be null. */
  public void tool(String id, String title, boolean running) {
    if (!running) {
      tools.remove(id);
    } else if (title != null) {
      tools.put(id, Notifier.shorten(title));
    }
  }

  public void plan(List<Json> items, String textField) {
    planTotal = items.size();
    planDone = (int) withStatus(items, "completed").count();
    planStep =
        withStatus(items, "in_progress")
            .map(item -> Notifier.shorten(item.string(textField, "")))
            .findFirst()
            .orElse(null);
  }

  /** Its step is the newest running tool, or else the plan's. */
  public ServiceNotification.Progress progress(long startedAt) {
    String step = tools.values().stream().reduce((older, newer) -> newer).orElse(planStep);
    return new ServiceNotification.Progress(step, planDone, planTotal, startedAt);
  }

  public boolean isAsking() {
    return !asks.isEmpty();
  }

  public void asked(String askId) {
    asks.add(askId);
  }

  /** Closes an ask, and takes its notification away. */
  public void closed(String askId, Notifier notifier) {
    asks.remove(askId);
    notifier.withdrawAsk(askId);
  }

  public void closeAll(Notifier notifier) {
    new ArrayList<>(asks).forEach(askId -> closed(askId, notifier));
  }

  private static Stream<Json> withStatus(List<Json> items, String status) {
    return items.stream().filter(item -> status.equalsIgnoreCase(item.string("status")));
  }
}
