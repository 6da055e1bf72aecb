package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Json;
import java.util.concurrent.atomic.AtomicBoolean;
import mockwebserver3.MockResponse;
import mockwebserver3.QueueDispatcher;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.junit.Test;

/** What a socket leaves behind. The shared scenarios cover what it says. */
public class SessionSocketTest extends HostFixture {
  @Test
  public void releasesAConnectionThatTheServerCloses() {
    AtomicBoolean closed = new AtomicBoolean();
    WebSocketListener goingAway =
        new WebSocketListener() {
          @Override
          public void onMessage(WebSocket socket, String auth) {
            closed.set(socket.close(1001, null));
          }
        };
    server.setDispatcher(new QueueDispatcher());
    server.enqueue(new MockResponse.Builder().webSocketUpgrade(goingAway).build());
    ConnectionPool pool = new ConnectionPool();
    call("forget", Json.of());
    boot(new OkHttpClient.Builder().connectionPool(pool));
    host.setForeground(true);
    String url = "http://127.0.0.1:" + server.getPort() + "/";
    call("configure", Json.of("baseUrl", url, "token", "secret-token", "sessions", true));

    await(closed::get);
    await(() -> pool.connectionCount() == 0);
  }
}
