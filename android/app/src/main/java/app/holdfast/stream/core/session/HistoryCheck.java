package app.holdfast.stream.core.session;

import app.holdfast.stream.core.model.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a session's history says of a message that may have gone out.
 *
 * @param messageId null unless it was found
 * @param absent whether it is certainly not there
 */
record HistoryCheck(Long messageId, boolean absent) {
  /**
   * Looks for a text among the user's messages after {@code afterId}, except those known to be
   * {@code others}. Mao gives some texts back changed, so a message that does not match may still
   * be this one.
   */
  static HistoryCheck checkHistory(Json page, String text, Long afterId, Set<Long> others) {
    // Without a `sending` entry, the message may have gone to a session whose id was lost.
    if (afterId == null) {
      return new HistoryCheck(null, false);
    }
    List<Json> messages = page.objects("messages");
    List<Json> newer =
        messages.stream()
            .filter(each -> "USER".equals(each.string("role")) && each.number("id", 0) > afterId)
            .filter(each -> !others.contains(each.number("id")))
            .collect(Collectors.toList());
    for (Json each : newer) {
      if (each.string("content", "").trim().equals(text.trim())) {
        return new HistoryCheck(each.number("id"), false);
      }
    }
    boolean complete =
        !page.flag("hasMore")
            || messages.stream().anyMatch(each -> each.number("id", 0) <= afterId);
    return new HistoryCheck(null, complete && newer.isEmpty());
  }

  /** The id of a page's newest message, or 0. */
  static long newestId(Json page) {
    return page.objects("messages").stream()
        .mapToLong(each -> each.number("id", 0))
        .max()
        .orElse(0);
  }
}
