package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import java.util.Arrays;

/**
 * Something that the host keeps trying until the server has it. This class is the reconnect rule:
 *
 * <pre>
 * attempt -- transport error --> 1, 3, 8 s (reconnecting), then every 30 s (lost)
 *         -- 429 --------------> as long as the server says
 *         -- 401 --------------> until the account is configured again
 *         -- any other error --> as {@link #refused} decides
 * </pre>
 */
public abstract class RetryingOperation<A extends AccountContext> {
  private static final long[] QUICK_RETRIES_MS = {1000, 3000, 8000};
  private static final long SLOW_RETRY_MS = 30_000;

  protected final A account;
  private final Loop.Timer backOff;
  private Json state;
  private Attempt attempt;
  private int failures;
  private boolean closed;

  /** With a {@code refusal}, it starts out waiting for the user. */
  protected RetryingOperation(A account, Failure.Refused refusal) {
    this.account = account;
    state = refusal == null ? Json.of("kind", "connecting") : refusal.toJson();
    backOff = account.environment().loop.timer();
  }

  /** Decides what to do next, and does it through {@link #attempt}. */
  protected abstract void step();

  /** Called when the server says that this will never succeed. */
  protected abstract void rejected(Failure.Rejected failure);

  /** Whether it carries a Stop or an answer, which is retried whatever a proxy replies. */
  protected boolean mustGetThrough() {
    return true;
  }

  /** The plugin's {@code LinkState}. */
  public Json state() {
    if (account.needsSignIn()) {
      return Json.of("kind", "needs_sign_in");
    }
    boolean connected =
        is("reconnecting", "lost") ? account.environment().online : account.probe().isConnected();
    return connected || isWaitingForUser() ? state : Json.of("kind", "offline");
  }

  public final boolean is(String... kinds) {
    return Arrays.asList(kinds).contains(state.string("kind"));
  }

  /** Whether it does nothing more until the user acts. */
  public final boolean isWaitingForUser() {
    return is("refused", "unconfirmed") && !state.flag("retrying");
  }

  /** Takes the next step, unless it is busy or waiting. */
  public void advance() {
    boolean ready = attempt == null && !isWaitingForUser() && !closed && account.isReachable();
    if (ready && account.probe().isConfirmed() && !backOff.pending()) {
      step();
    }
  }

  /** Ends a back-off. With {@code dropConnections} it also gives up the attempt under way. */
  public void retryNow(boolean dropConnections) {
    if (is("rate_limited")) {
      return;
    }
    backOff.clear();
    if (dropConnections) {
      interrupt();
    }
  }

  /** Starts over, whatever it was doing or waiting for. */
  public void restart() {
    interrupt();
    backOff.clear();
    failures = 0;
    account.probe().recheck();
    setState("connecting");
    account.advance();
  }

  public void close() {
    closed = true;
    backOff.clear();
    interrupt();
  }

  public final boolean isClosed() {
    return closed;
  }

  protected final Attempt attempt() {
    attempt =
        new Attempt(
            failure -> {
              attempt = null;
              if (failure != null) {
                handleFailure(failure);
              }
              account.advance();
            });
    return attempt;
  }

  protected final void setState(String kind) {
    if (!is(kind)) {
      setState(Json.of("kind", kind));
    }
  }

  void setState(Json next) {
    state = next;
    account.environment().changed();
  }

  protected final void resetBackOff() {
    failures = 0;
  }

  protected final void handleFailure(Failure failure) {
    if (failure instanceof Failure.Transport transport) {
      account.probe().recheck();
      retry(Json.of("kind", "reconnecting"), Json.of("kind", "lost", "cause", transport.cause()));
    } else if (failure instanceof Failure.RateLimited limited) {
      long retryAt = account.environment().loop.clock.wall() + limited.afterMillis();
      setState(Json.of("kind", "rate_limited", "retryAt", retryAt));
      waitFor(limited.afterMillis());
    } else if (failure instanceof Failure.Refused && mustGetThrough()) {
      retry(Json.of("kind", "reconnecting"), Json.of("kind", "lost"));
    } else if (failure instanceof Failure.Refused refused) {
      refused(refused);
    } else if (failure instanceof Failure.Rejected rejected) {
      rejected(rejected);
    } else if (failure instanceof Failure.SignIn signIn && signIn.byProxy() && mustGetThrough()) {
      Json signInPrompt = Json.of("kind", "needs_sign_in");
      retry(signInPrompt, signInPrompt);
    } else {
      account.requireSignIn();
    }
  }

  /** Shows a refusal, and waits for the user. */
  void refused(Failure.Refused failure) {
    setState(failure.toJson());
  }

  /** Shows a refusal, and tries again all the same. */
  final void retrySlowly(Failure.Refused failure) {
    setState(failure.toJson().put("retrying", true));
    waitFor(slowRetryMillis());
  }

  private void retry(Json whileQuick, Json whileSlow) {
    boolean quick = failures < QUICK_RETRIES_MS.length;
    setState(quick ? whileQuick : whileSlow);
    if (quick) {
      // No alarm is spent on so short a wait.
      account.environment().wakeLock.holdToConnect();
    }
    waitFor(quick ? QUICK_RETRIES_MS[failures++] : slowRetryMillis());
  }

  private static long slowRetryMillis() {
    return (long) (SLOW_RETRY_MS * (0.8 + Math.random() * 0.4));
  }

  private void waitFor(long millis) {
    backOff.set(
        millis,
        () -> {
          if (is("rate_limited")) {
            setState("connecting");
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
