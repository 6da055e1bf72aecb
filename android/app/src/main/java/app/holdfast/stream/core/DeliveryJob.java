package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Loop;
import java.util.concurrent.CompletableFuture;

/** The time that Android's job lends the host, in which it may connect with no service. */
final class DeliveryJob {
  /** Covers the quick retries. After that, the job's own back-off costs less than staying awake. */
  private static final long LIMIT_MS = 20_000;

  private final Loop loop;
  private final Loop.Timer limit;
  private CompletableFuture<Boolean> result;

  DeliveryJob(Loop loop) {
    this.loop = loop;
    limit = loop.timer();
  }

  boolean isRunning() {
    return result != null;
  }

  /** {@code again} completes with whether the job must run once more. */
  void begin(CompletableFuture<Boolean> again) {
    end(true);
    result = again;
    limit.set(LIMIT_MS, () -> end(true));
  }

  void end(boolean again) {
    CompletableFuture<Boolean> ended = result;
    result = null;
    limit.clear();
    if (ended != null) {
      // The rest of this turn closes the connections and flushes, before Android lets the CPU go.
      loop.post(() -> ended.complete(again));
    }
  }
}
