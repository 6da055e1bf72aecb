package app.holdfast.stream.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One try at something, which may take several calls. It ends once: done, failed or cancelled. */
final class Attempt {
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final Consumer<Failure> onEnd;
  private boolean over;

  /** {@code onEnd} gets null for success, and nothing at all after a cancel. */
  Attempt(Consumer<Failure> onEnd) {
    this.onEnd = onEnd;
  }

  boolean isOver() {
    return over;
  }

  void whenOver(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  void done() {
    fail(null);
  }

  void fail(Failure failure) {
    if (!over) {
      cancel();
      onEnd.accept(failure);
    }
  }

  void cancel() {
    over = true;
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
  }
}
