package app.holdfast.stream.core.model;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a notification's button carries.
 *
 * @param tag the notification that the press takes away, or null
 */
public record Button(String tag, List<Press> presses) {
  /** The text for {@code Host.onAction}. Null if {@code press} is. */
  public static String encode(String tag, Press press) {
    return press == null ? null : new Button(tag, Collections.singletonList(press)).encode();
  }

  public String encode() {
    List<Json> entries = presses.stream().map(Press::toJson).collect(Collectors.toList());
    return Json.of("tag", tag, "entries", entries).toString();
  }

  public static Button decode(String text) {
    Json json = Json.parse(text);
    return new Button(json.string("tag"), json.list("entries", Press::from));
  }
}
