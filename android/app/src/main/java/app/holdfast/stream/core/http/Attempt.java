package app.holdfast.stream.core.http;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One try at something, which may take several calls. It ends once: done, failed or cancelled. */
public final class Attempt {
  final boolean takesWakeLock;
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final Consumer<Failure> onEnd;
  private boolean over;

  /** {@code onEnd} gets null for success, and nothing at all after a cancel. */
  public Attempt(Consumer<Failure> onEnd) {
    this(onEnd, true);
  }

  private Attempt(Consumer<Failure> onEnd, boolean takesWakeLock) {
    this.onEnd = onEnd;
    this.takesWakeLock = takesWakeLock;
  }

  /** For a call that matters only while the user is looking. */
  static Attempt withoutWakeLock(Consumer<Failure> onEnd) {
    return new Attempt(onEnd, false);
  }

  public boolean isOver() {
    return over;
  }

  public void whenOver(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  public void done() {
    fail(null);
  }

  public void fail(Failure failure) {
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
