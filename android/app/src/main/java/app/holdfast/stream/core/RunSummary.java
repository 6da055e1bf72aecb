package app.holdfast.stream.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The little that notifications show of a run: how its reply starts, its step, and its open asks.
 */
final class RunSummary {
  private static final int PREVIEW_CHARS = 400;

  private final StringBuilder preview = new StringBuilder();
  private final Set<String> asks = new HashSet<>();
  private final Map<String, String> tools = new LinkedHashMap<>();
  private String planStep;

  /** False once it has enough, so that later deltas need not be parsed. */
  boolean wantsText() {
    return preview.length() < PREVIEW_CHARS;
  }

  void addText(String text) {
    preview.append(text, 0, Math.min(text.length(), Math.max(PREVIEW_CHARS - preview.length(), 0)));
  }

  String preview() {
    return preview.toString();
  }

  /** {@code title} may be null. */
  void tool(String id, String title, boolean running) {
    if (!running) {
      tools.remove(id);
    } else if (title != null) {
      tools.put(id, Notifier.shorten(title));
    }
  }

  void plan(List<Json> items, String textField) {
    planStep =
        items.stream()
            .filter(item -> "in_progress".equalsIgnoreCase(item.string("status")))
            .map(item -> Notifier.shorten(item.string(textField, "")))
            .findFirst()
            .orElse(null);
  }

  /** The newest running tool, or else the plan's step, or null. */
  String step() {
    return tools.values().stream().reduce((older, newer) -> newer).orElse(planStep);
  }

  boolean isAsking() {
    return !asks.isEmpty();
  }

  void asked(String askId) {
    asks.add(askId);
  }

  /** Closes an ask, and takes its notification away. */
  void closed(String askId, Notifier notifier) {
    asks.remove(askId);
    notifier.withdrawAsk(askId);
  }

  void closeAll(Notifier notifier) {
    new ArrayList<>(asks).forEach(askId -> closed(askId, notifier));
  }
}
