package app.holdfast.stream.core.model;

import java.util.HashMap;
import java.util.Map;

/** Tells JavaScript to pull: at most ten times a second, and never in the background. */
public final class Hints {
  private static final long GAP_MS = 100;

  private final Environment environment;

  /** The hints sent in the last gap, and whether each is due again. */
  private final Map<String, Boolean> recent = new HashMap<>();

  Hints(Environment environment) {
    this.environment = environment;
  }

  /** {@code serverId} may be null. */
  public void send(String event, String serverId) {
    String key = event + " " + serverId;
    if (!environment.foreground || recent.replace(key, true) != null) {
      return;
    }
    recent.put(key, false);
    environment.platform.hint(event, Json.of("serverId", serverId).raw);
    environment.loop.timer().set(GAP_MS, () -> repeatIfDue(key, event, serverId));
  }

  private void repeatIfDue(String key, String event, String serverId) {
    if (recent.remove(key)) {
      send(event, serverId);
    }
  }
}
