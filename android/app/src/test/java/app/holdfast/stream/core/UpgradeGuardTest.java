package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Json;
import java.util.concurrent.atomic.AtomicBoolean;
import mockwebserver3.MockResponse;
import mockwebserver3.QueueDispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.WebSocketListener;
import org.junit.Test;

/** The fixture's leak check gives the verdict. */
public class UpgradeGuardTest extends HostFixture {
  @Test
  public void releasesASocketThatIsCancelledAsItsHandshakeEnds() {
    server.setDispatcher(new QueueDispatcher());
    server.enqueue(new MockResponse.Builder().webSocketUpgrade(new WebSocketListener() {}).build());
    AtomicBoolean cancelled = new AtomicBoolean();
    call("forget", Json.of());
    boot(
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  Response upgrade = chain.proceed(chain.request());
                  chain.call().cancel();
                  cancelled.set(true);
                  return upgrade;
                }));
    host.setForeground(true);
    call(
        "configure",
        Json.of("baseUrl", "http://127.0.0.1:" + server.getPort() + "/", "sessions", true));

    await(() -> cancelled.get() && call("getState", Json.of()).toString().contains("closed"));
  }
}
