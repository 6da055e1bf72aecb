package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockResponseBody;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.OkHttpClient;
import okio.BufferedSink;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;

/** The real host on a fake phone, signed in to a loopback server whose streams a test writes. */
public abstract class HostFixture {
  private static final Pattern EVENTS = Pattern.compile("/tasks/task-(.*)/events.*");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();
  final MockWebServer server = new MockWebServer();
  final Map<String, BufferedSink> streams = new ConcurrentHashMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private final List<FakePhone> phones = new ArrayList<>();
  private final List<LeakDetector> detectors = new ArrayList<>();
  private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

  /** The body of every answer that is not a stream. */
  volatile String answer = "{}";

  /** Makes every call fail, also to loopback. */
  volatile boolean unplugged;

  volatile FakePhone phone;
  Host host;

  @Before
  public void start() throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> uncaught.add(bug));
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String body = request.getBody() == null ? "" : request.getBody().utf8();
            requests.add(
                request.getTarget() + " " + (request.getTarget().equals("/message") ? "" : body));
            Matcher events = EVENTS.matcher(request.getTarget());
            boolean following = events.matches();
            if (!following && !request.getTarget().equals("/message")) {
              return new MockResponse.Builder().setHeader("X-Trace-Id", "x").body(answer).build();
            }
            String id = following ? events.group(1) : Json.parse(body).required("request_id");
            return new MockResponse.Builder()
                .setHeader("Content-Type", "text/event-stream")
                .setHeader("X-Task-Id", "task-" + id)
                .body(endless(id))
                .removeHeader("Content-Length")
                .build();
          }
        });
    server.start(InetAddress.getByName("127.0.0.1"), 0);
    boot(new OkHttpClient.Builder());
    configure(baseUrl());
  }

  /**
   * No test passes if any of its hosts met an exception of its own making, or leaked a connection.
   */
  @After
  public void stop() {
    call("forget", Json.of());
    over.countDown();
    server.close();
    assertEquals("Leaked connections", 0, detectors.stream().mapToInt(LeakDetector::leaked).sum());
    assertEquals(List.of(), uncaught);
    for (FakePhone each : phones) {
      assertEquals(
          List.of(),
          each.warnings.stream()
              .filter(cause -> !(each.diskFull && cause instanceof IOException))
              .filter(cause -> !(cause.getCause() instanceof GeneralSecurityException))
              .toList());
    }
  }

  private MockResponseBody endless(String id) {
    return new MockResponseBody() {
      @Override
      public long getContentLength() {
        return -1;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        streams.put(id, sink);
        try {
          over.await();
        } catch (InterruptedException ended) {
          throw new InterruptedIOException();
        }
      }
    };
  }

  void boot(OkHttpClient.Builder client) {
    FakePhone before = phone;
    phone = new FakePhone(temporary.getRoot());
    phone.shade.putAll(before == null ? Map.of() : before.shade);
    phone.clockStopped = true;
    phones.add(phone);
    FakePhone own = phone;
    client.addInterceptor(
        chain -> {
          if (unplugged || own != phone) {
            throw new java.net.ConnectException("Network is unreachable");
          }
          return chain.proceed(chain.request());
        });
    detectors.add(new LeakDetector(client));
    host = new HostCore(temporary.getRoot(), phone, phone, phone, client);
  }

  /** Stands for a new process with no app in it. The last one can no longer reach the server. */
  void restart() {
    skip(0);
    streams.clear();
    boot(new OkHttpClient.Builder());
  }

  /** The newest notification of a kind, once one is showing. */
  <T extends Notice> T shown(Class<T> kind) {
    await(() -> phone.notices.stream().anyMatch(kind::isInstance));
    return phone.notices.stream().filter(kind::isInstance).map(kind::cast).toList().getLast();
  }

  /** The requests whose path starts so, each with its body. */
  List<String> requestsTo(String path) {
    return requests.stream().filter(each -> each.startsWith(path)).toList();
  }

  String baseUrl() {
    return "http://127.0.0.1:" + server.getPort() + "/";
  }

  void configure(String baseUrl) {
    host.setForeground(true);
    call("configure", Json.of("baseUrl", baseUrl, "token", "secret-token", "canCancel", true));
  }

  Json call(String method, Json options) {
    Json result = new Json(host.call(method, options.put("serverId", "s").raw).join());
    skip(0);
    return result;
  }

  void submit(String id, boolean byUser) {
    Json request =
        Json.of(
            "protocol",
            "task",
            "serverId",
            "s",
            "requestId",
            id,
            "conversationId",
            "c-" + id,
            "title",
            "Title " + id,
            "text",
            "Go");
    call("submit", Json.of("request", request, "userInitiated", byUser));
  }

  void say(String id, String events) throws IOException {
    await(() -> streams.containsKey(id));
    streams.get(id).writeUtf8(events).flush();
  }

  void skip(long millis) {
    phone.skip(millis);
    host.onAlarm().join();
  }

  void background() {
    host.setForeground(false);
    skip(0);
  }

  /** Has the task {@code id} send an event, and waits until the host has read it. */
  void event(String id, String type, Json data) throws IOException {
    String mark = UUID.randomUUID().toString();
    say(id, "event: " + type + "\ndata: " + data.put("mark", mark) + "\n\n");
    await(() -> journal().contains(mark));
  }

  static void await(BooleanSupplier condition) {
    long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.getAsBoolean()) {
      assertTrue("The condition never held", System.nanoTime() < limit);
      LockSupport.parkNanos(2_000_000);
    }
  }

  String journal() {
    return call("readJournal", Json.of()).toString();
  }
}
