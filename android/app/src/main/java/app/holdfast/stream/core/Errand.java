package app.holdfast.stream.core;

import java.util.Arrays;

/**
 * Something that the host keeps trying until the server has it. This class is the reconnect rule:
 *
 * <pre>
 * attempt -- transport error --> 1, 3, 8 s (reconnecting), then every 30 s (lost)
 *         -- 429 --------------> as long as the server says
 *         -- 401 --------------> until the account is configured again
 *         -- any other error --> until the user says (refused)
 * </pre>
 */
abstract class Errand {
  private static final long[] QUICK_RETRIES_MS = {1000, 3000, 8000};
  private static final long SLOW_RETRY_MS = 30_000;

  final Account account;
  private final Loop.Timer backOff;
  private Json state = Json.of("kind", "connecting");
  private Attempt attempt;
  private int failures;
  private boolean closed;

  Errand(Account account) {
    this.account = account;
    backOff = account.environment.loop.timer();
  }

  /** Decides what to do next, and does it through {@link #attempt}. */
  abstract void step();

  /** Takes the server's word that this will never succeed. */
  abstract void rejected(Verdict.Rejected verdict);

  /** The plugin's {@code LinkState}. */
  Json state() {
    if (account.needsSignIn) {
      return Json.of("kind", "needs_sign_in");
    }
    return account.environment.online || isParked() ? state : Json.of("kind", "offline");
  }

  final boolean is(String... kinds) {
    return Arrays.asList(kinds).contains(state.string("kind"));
  }

  /** Whether it waits for the user's word. */
  final boolean isParked() {
    return is("refused", "unconfirmed");
  }

  /** Takes the next step, unless it is busy or waiting. */
  void advance() {
    if (attempt == null && !backOff.pending() && !isParked() && !closed && account.isReachable()) {
      step();
    }
  }

  /** Cuts short a back-off. A new network also makes the attempt under way worthless. */
  void hurry(boolean newNetwork) {
    if (is("rate_limited")) {
      return;
    }
    backOff.clear();
    if (newNetwork) {
      interrupt();
    }
  }

  /** Starts over, whatever it was doing or waiting for. */
  final void restart() {
    interrupt();
    backOff.clear();
    failures = 0;
    show("connecting");
    account.advance();
  }

  void close() {
    closed = true;
    backOff.clear();
    interrupt();
  }

  final Attempt attempt() {
    attempt =
        new Attempt(
            verdict -> {
              attempt = null;
              if (verdict != null) {
                setBack(verdict);
              }
              account.advance();
            });
    return attempt;
  }

  final void show(String kind) {
    if (!is(kind)) {
      show(Json.of("kind", kind));
    }
  }

  void show(Json next) {
    state = next;
    account.environment.changed();
  }

  final void progressed() {
    failures = 0;
  }

  final void setBack(Verdict verdict) {
    if (verdict instanceof Verdict.Transport transport) {
      boolean quick = failures < QUICK_RETRIES_MS.length;
      show(
          quick
              ? Json.of("kind", "reconnecting")
              : Json.of("kind", "lost", "cause", transport.cause()));
      pause(
          quick
              ? QUICK_RETRIES_MS[failures++]
              : (long) (SLOW_RETRY_MS * (0.8 + Math.random() * 0.4)));
    } else if (verdict instanceof Verdict.RateLimited limited) {
      show(
          Json.of(
              "kind",
              "rate_limited",
              "retryAt",
              account.environment.loop.clock.wall() + limited.afterMillis()));
      pause(limited.afterMillis());
    } else if (verdict instanceof Verdict.Refused refused) {
      show(
          Json.of(
              "kind",
              "refused",
              "status",
              refused.status(),
              "error",
              refused.error(),
              "traceId",
              refused.traceId()));
    } else if (verdict instanceof Verdict.Rejected rejected) {
      rejected(rejected);
    } else {
      account.requireSignIn();
    }
  }

  private void pause(long millis) {
    backOff.set(
        millis,
        () -> {
          if (is("rate_limited")) {
            show("connecting");
          }
          account.advance();
        });
  }

  private void interrupt() {
    if (attempt != null) {
      attempt.cancel();
      attempt = null;
    }
  }
}
