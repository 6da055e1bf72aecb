package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.HttpResult;
import app.holdfast.stream.core.model.Loop;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import okhttp3.Headers;
import okhttp3.Response;

/** Reads one connection's events on a worker thread, and hands them to the loop in batches. */
final class EventStream implements Endpoint.Reader {
  /** Called on the loop, and never once the attempt is over. */
  interface Listener {
    void onOpen(Headers headers);

    /** Something arrived. After a heartbeat the list is empty. */
    void onEvents(List<SseEvent> events);
  }

  private final AccountContext account;
  private final Attempt attempt;
  private final Listener listener;
  private final Loop loop;
  private final Loop.Timer silence;
  private final Semaphore turn = new Semaphore(0);

  EventStream(AccountContext account, Attempt attempt, Listener listener) {
    this.account = account;
    this.attempt = attempt;
    this.listener = listener;
    loop = account.environment().loop;
    silence = loop.timer();
    attempt.whenOver(silence::clear);
    listen();
  }

  @Override
  public void read(Response response) throws IOException {
    HttpResult head = new HttpResult(response.code(), response.headers(), "");
    if (!response.isSuccessful() || !head.contentType().startsWith("text/event-stream")) {
      Failure failure =
          (response.isSuccessful() ? head : HttpResult.read(response)).failure(loop.clock.wall());
      Failure notAStream = new Failure.Refused(head.status(), null, null);
      loop.post(() -> attempt.fail(failure == null ? notAStream : failure));
      return;
    }
    deliver(() -> listener.onOpen(head.headers()));
    SseParser parser = new SseParser();
    byte[] bytes = new byte[8192];
    for (int count; (count = response.body().source().read(bytes)) >= 0; ) {
      List<SseEvent> events = parser.feed(bytes, count);
      deliver(() -> listener.onEvents(events));
    }
    loop.post(() -> attempt.fail(new Failure.Transport(null)));
  }

  /** Waits until the loop has taken a batch, so that a fast server cannot fill the memory. */
  private void deliver(Runnable batch) {
    loop.post(
        () -> {
          try {
            if (!attempt.isOver()) {
              account.environment().contact();
              listen();
              batch.run();
            }
          } finally {
            account.whenRoom(turn::release);
          }
        });
    turn.acquireUninterruptibly();
  }

  private void listen() {
    silence.set(Endpoint.SILENCE_MS, () -> attempt.fail(new Failure.Transport("timeout")));
  }
}
