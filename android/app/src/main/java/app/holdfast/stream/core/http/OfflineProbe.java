package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Loop;
import java.io.IOException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Response;

/**
 * Finds out whether a server answers although the system reports no network, as one on loopback or
 * a VPN may. It asks with {@code GET info}, so that a message which cannot leave is known not to
 * have left. It takes no wake lock: with no route it fails at once, and an answer wakes the CPU.
 */
public final class OfflineProbe {
  private static final long LIMIT_MS = 10_000;
  private static final long FIRST_PAUSE_MS = 5_000;
  private static final long LONGEST_FOREGROUND_PAUSE_MS = 30_000;
  private static final long LONGEST_BACKGROUND_PAUSE_MS = 300_000;

  private final Environment environment;
  private final Endpoint endpoint;
  private final Runnable advance;

  /** The limit on the call under way, or else the pause before the next. */
  private final Loop.Timer timer;

  private Call call;
  private boolean answered;
  private boolean stale = true;
  private int failures;

  public OfflineProbe(Environment environment, Endpoint endpoint, Runnable advance) {
    this.environment = environment;
    this.endpoint = endpoint;
    this.advance = advance;
    timer = environment.loop.timer();
  }

  /** Whether there is a network, or the server last answered without one. */
  public boolean isConnected() {
    return environment.online || answered;
  }

  /** Whether it is connected, and no failure since then calls for a new probe. */
  boolean isConfirmed() {
    return environment.online || !stale;
  }

  /** Whether it is connected. Only this starts a probe, so an idle account sends none. */
  public boolean check() {
    if (!isConfirmed() && !timer.pending() && endpoint.isAllowed()) {
      probe();
    }
    return isConnected();
  }

  /** Has the next {@link #check} probe at once. */
  public void recheck() {
    stale = true;
    failures = 0;
    if (call == null) {
      timer.clear();
    }
  }

  /** Forgets the result from the previous network. */
  public void reset() {
    endCall();
    answered = false;
    recheck();
  }

  private void probe() {
    call = environment.http.newCall(endpoint.to("info").build());
    timer.set(LIMIT_MS, () -> settle(call, false));
    call.enqueue(
        new Callback() {
          @Override
          public void onFailure(Call failed, IOException failure) {
            environment.loop.post(() -> settle(failed, false));
          }

          @Override
          public void onResponse(Call done, Response response) {
            response.close();
            environment.loop.post(
                () -> settle(done, response.code() < 502 || response.code() > 504));
          }
        });
  }

  private void settle(Call ended, boolean reached) {
    if (ended != call) {
      return;
    }
    endCall();
    answered = reached;
    stale = !reached;
    if (!reached) {
      long longest =
          environment.foreground ? LONGEST_FOREGROUND_PAUSE_MS : LONGEST_BACKGROUND_PAUSE_MS;
      timer.set(Math.min(FIRST_PAUSE_MS << Math.min(failures++, 10), longest), advance);
    }
    advance.run();
  }

  private void endCall() {
    timer.clear();
    if (call != null) {
      call.cancel();
      call = null;
    }
  }
}
