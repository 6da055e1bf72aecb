package app.holdfast.stream.core;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;

/** Finds the connections that a host holds with no call running on them, by counting both. */
final class LeakDetector {
  /** A socket's writer lets go on a thread of its own, just after its call has ended. */
  private static final long PATIENCE_SECONDS = 10;

  private final OkHttpClient.Builder client;
  private final ConnectionPool pool = new ConnectionPool();

  /** Kept so that the pool cannot tidy a leak away after a garbage collection. */
  private final List<Call> calls = new CopyOnWriteArrayList<>();

  /** {@code client} is about to be given to a host. */
  LeakDetector(OkHttpClient.Builder client) {
    this.client = client;
    client
        .connectionPool(pool)
        .addInterceptor(
            chain -> {
              calls.add(chain.call());
              return chain.proceed(chain.request());
            });
  }

  int leaked() {
    // The host has set its own dispatcher on the builder by now.
    var dispatcher = client.build().dispatcher();
    long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      int excess =
          pool.connectionCount() - pool.idleConnectionCount() - dispatcher.runningCallsCount();
      if (excess <= 0 || System.nanoTime() > limit) {
        return Math.max(excess, 0);
      }
      LockSupport.parkNanos(2_000_000);
    }
  }
}
