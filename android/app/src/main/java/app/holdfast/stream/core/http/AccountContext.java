package app.holdfast.stream.core.http;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.notify.Notifier;

/** An account, as its parts see it. */
public interface AccountContext {
  String id();

  Environment environment();

  Endpoint endpoint();

  Journal journal();

  Notifier notifier();

  OfflineProbe probe();

  boolean needsSignIn();

  /** Whether an attempt is worth making. With no network, asking this starts a probe. */
  boolean isReachable();

  /** Pauses all work until the account is configured again. */
  void requireSignIn();

  /** Has every request and session take its next step when the current job is over. */
  void advance();

  /** Journals an entry. In the background it is flushed after five seconds. */
  void record(String stream, Json entry);

  /** Journals an entry that must survive the process. */
  default void recordNow(String stream, Json entry) {
    environment().wakeLock.holdToWork();
    record(stream, entry);
    journal().commit();
  }

  /** Runs a job once the journal has room for more. */
  void whenRoom(Runnable job);
}
