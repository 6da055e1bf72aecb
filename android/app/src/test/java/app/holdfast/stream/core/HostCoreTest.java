package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.OkHttpClient;
import okio.BufferedSink;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** What only the Android host does. The rest is in {@code e2e/scenarios}, which both hosts run. */
public class HostCoreTest {
  private static final String ASK =
      "event: ask\ndata: {\"ask_id\":\"a\",\"title\":\"Run it?\",\"options\":[{\"id\":\"y\",\"kind\":\"allow\"},{\"id\":\"n\",\"kind\":\"deny\"}]}\n\n";

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();
  private final MockWebServer server = new MockWebServer();
  private final Map<String, BufferedSink> streams = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private FakePhone phone;
  private Host host;

  @Before
  public void start() throws IOException {
    server.setDispatcher(
        new mockwebserver3.Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String body = request.getBody() == null ? "" : request.getBody().utf8();
            requests.add(
                request.getTarget() + " " + (request.getTarget().equals("/message") ? "" : body));
            if (!request.getTarget().equals("/message")) {
              return new MockResponse.Builder().body("{}").build();
            }
            String id = Json.parse(body).required("request_id");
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
    configure("http://127.0.0.1:" + server.getPort() + "/");
  }

  @After
  public void stop() {
    assertEquals(List.of(), phone.warnings);
    call("forget", Json.of());
    over.countDown();
    server.close();
  }

  private mockwebserver3.MockResponseBody endless(String id) {
    return new mockwebserver3.MockResponseBody() {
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

  private void boot(OkHttpClient.Builder client) {
    phone = new FakePhone();
    phone.clockStopped = true;
    host = new HostCore(temporary.getRoot(), phone, phone, phone, client);
  }

  private void configure(String baseUrl) {
    host.setForeground(true);
    call("configure", Json.of("baseUrl", baseUrl, "token", "secret-token", "canCancel", true));
  }

  private Json call(String method, Json options) {
    Json result = new Json(host.call(method, options.put("serverId", "s").raw).join());
    skip(0);
    return result;
  }

  private void submit(String id, boolean byUser) {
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

  private void say(String id, String events) throws IOException {
    await(() -> streams.containsKey(id));
    streams.get(id).writeUtf8(events).flush();
  }

  private void skip(long millis) {
    phone.skipped.addAndGet(millis);
    host.onAlarm().join();
  }

  private void background() {
    host.setForeground(false);
    skip(0);
  }

  private static void await(BooleanSupplier condition) {
    long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.getAsBoolean()) {
      assertTrue("The condition never held", System.nanoTime() < limit);
      java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
    }
  }

  private String journal() {
    return call("readJournal", Json.of()).toString();
  }

  private List<Notice.Reason> reasons() {
    return phone.notices.stream()
        .filter(Notice.ComeBack.class::isInstance)
        .map(each -> ((Notice.ComeBack) each).reason())
        .toList();
  }

  @Test
  public void runsThirtyTasksToTheirNotificationsAndLeavesNothingRunning() throws IOException {
    for (int id = 0; id < 30; id++) {
      submit("r" + id, true);
    }
    background();
    phone.hints.clear();
    await(() -> streams.size() == 30);
    assertEquals(30, phone.service.count());
    assertNotNull(phone.alarm);
    for (int id = 0; id < 30; id++) {
      say(
          "r" + id,
          "event: delta\ndata: {\"text\":\"Reply\\n" + id + "\"}\n\nevent: end\ndata: {}\n\n");
    }
    await(() -> phone.service == null);
    skip(0);

    assertEquals(30, phone.notices.size());
    assertTrue(
        phone.notices.contains(
            new Notice.Result(
                "c-r7",
                new Target("s", "c-r7", null),
                "Title r7",
                Notice.Outcome.FINISHED,
                "Reply 7")));
    assertFalse(phone.wakeLockHeld);
    assertTrue(phone.wakeLocks.stream().allMatch(millis -> millis <= 30_000));
    assertNull(phone.alarm);
    assertEquals(List.of(), phone.hints);
    for (File file : Disk.list(new File(temporary.getRoot(), "journals/s"))) {
      assertFalse(Disk.read(file).contains("secret-token"));
    }
  }

  @Test
  public void leavesNoServiceAfterAHundredRunsWhileSwitchingInAndOut() throws IOException {
    for (int run = 0; run < 100; run++) {
      host.setForeground(true);
      submit("r" + run, true);
      host.setForeground(run % 3 == 0);
      say("r" + run, "event: end\ndata: {}\n\n");
    }
    await(() -> phone.notices.size() == 100 && phone.service == null && !phone.wakeLockHeld);
    assertEquals(100, requests.size());
  }

  @Test
  public void saysNothingOfTheConversationOnScreenThenOrLater() throws IOException {
    call("setVisibleConversation", Json.of("conversationId", "c-r"));
    submit("r", true);
    say("r", "event: end\ndata: {}\n\n");
    await(() -> phone.service == null);

    background();
    streams.clear();
    Json request =
        Json.of("serverId", "s", "requestId", "r", "conversationId", "c-r", "text", "Go");
    host.setForeground(true);
    call("reattach", Json.of("request", request));
    background();
    say("r", "event: end\ndata: {}\n\n");
    await(() -> phone.service == null);
    assertEquals(List.of(), phone.notices);
  }

  @Test
  public void takesNoWakeLockForAHeartbeatAndFlushesOnlyEveryFiveSeconds() throws IOException {
    submit("r", true);
    say("r", "event: typing\ndata: {}\n\n");
    await(() -> journal().contains("typing"));
    background();
    skip(20_000);
    phone.wakeLocks.clear();
    long flushes = phone.flushes.get();
    // A heartbeat leaves no trace, but the turn of the loop that it causes reads the clock.
    for (int beat = 0; beat < 3; beat++) {
      long reads = phone.clockReads.get();
      say("r", ":\n\n");
      await(() -> phone.clockReads.get() > reads);
      skip(0);
    }
    assertEquals(List.of(), phone.wakeLocks);
    say(
        "r",
        "event: delta\ndata: {\"text\":\"a\"}\n\n".repeat(50)
            + "event: delta\ndata: {\"text\":\"last\"}\n\n");
    await(() -> journal().contains("last"));
    assertEquals(List.of(7_000L), phone.wakeLocks);
    skip(5_000);
    assertEquals(flushes + 1, phone.flushes.get());
  }

  @Test
  public void afterATimeoutStreamsOnlyInTheForegroundUntilNewWork() throws IOException {
    submit("r", true);
    say("r", "event: typing\ndata: {}\n\n");
    background();
    host.onServiceTimedOut();
    skip(60_000);
    assertNull(phone.service);
    assertFalse(phone.wakeLockHeld);
    assertEquals(List.of(Notice.Reason.TIMEOUT), reasons());
    assertEquals(1, requests.size());

    boot(new OkHttpClient.Builder());
    configure("http://127.0.0.1:" + server.getPort() + "/");
    submit("r", false);
    await(() -> requests.size() == 2);
    assertNull(phone.service);
    assertEquals("timeout", call("getState", Json.of()).string("interruption"));
    submit("new", true);
    assertNotNull(phone.service);
  }

  @Test
  public void stopsAfterHalfAnHourWithNoContact() {
    host.onNetworkChanged(false);
    submit("r", true);
    background();
    skip(TimeUnit.MINUTES.toMillis(29));
    assertEquals(Ongoing.Status.OFFLINE, phone.service.status());
    skip(TimeUnit.MINUTES.toMillis(1));
    assertNull(phone.service);
    assertEquals(List.of(Notice.Reason.NO_CONTACT), reasons());
  }

  @Test
  public void stopsAfterHalfAnHourOfAskingAndStartsAgainForTheAnswer() throws IOException {
    submit("r", true);
    background();
    say("r", ASK);
    await(() -> phone.notices.size() == 1);
    Notice.Ask ask = (Notice.Ask) phone.notices.getFirst();
    skip(TimeUnit.MINUTES.toMillis(30));
    assertNull(phone.service);
    assertEquals(List.of(Notice.Reason.UNANSWERED), reasons());

    host.onAction(ask.allow()).join();
    host.onAction(ask.deny()).join();
    await(() -> journal().contains("answer_done"));
    assertNotNull(phone.service);
    assertEquals(
        List.of("y"),
        requests.stream()
            .filter(each -> each.contains("answers"))
            .map(each -> Json.parse(each.split(" ")[1]).string("option_id"))
            .toList());
    assertFalse(phone.notices.contains(ask));
  }

  @Test
  public void keepsAnAnswerPressedAfterTheProcessDied() throws IOException {
    submit("r", true);
    background();
    say("r", ASK);
    await(() -> phone.notices.size() == 1);
    String deny = ((Notice.Ask) phone.notices.getFirst()).deny();
    host.onNetworkChanged(false);
    skip(0);

    boot(new OkHttpClient.Builder());
    host.onAction(deny).join();
    assertEquals(List.of(Notice.Reason.ACTION_KEPT), reasons());

    boot(new OkHttpClient.Builder());
    configure("http://127.0.0.1:" + server.getPort() + "/");
    submit("r", false);
    await(
        () ->
            requests.stream()
                .anyMatch(
                    each -> each.startsWith("/tasks/task-r/answers") && each.contains("\"n\"")));
  }

  @Test
  public void namesTheCurrentToolAtMostEveryFewSeconds() throws IOException {
    submit("r", true);
    skip(5_000);
    for (int tool = 0; tool < 20; tool++) {
      say(
          "r",
          "event: tool\ndata: {\"tool_id\":\"t" + tool + "\",\"title\":\"Step " + tool + "\"}\n\n");
    }
    await(() -> journal().contains("Step 19"));
    skip(3_000);
    assertEquals("Step 19", phone.service.step());
    say("r", "event: tool\ndata: {\"tool_id\":\"u\",\"title\":\"Too soon\"}\n\n");
    await(() -> journal().contains("Too soon"));
    assertEquals("Step 19", phone.service.step());
    skip(3_000);
    assertEquals("Too soon", phone.service.step());
  }

  @Test
  public void usesATrustedPrivateCaAndNamesAnUntrustedOne() throws IOException {
    okhttp3.tls.HeldCertificate certificate =
        new okhttp3.tls.HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    okhttp3.tls.HandshakeCertificates tls =
        new okhttp3.tls.HandshakeCertificates.Builder()
            .heldCertificate(certificate)
            .addTrustedCertificate(certificate.certificate())
            .build();
    server.useHttps(tls.sslSocketFactory());
    String url = "https://127.0.0.1:" + server.getPort() + "/";
    Json info = Json.of("method", "GET", "path", "info");
    call("forget", Json.of());
    configure(url);
    assertEquals("certificate", call("request", info).string("failure"));

    boot(new OkHttpClient.Builder().sslSocketFactory(tls.sslSocketFactory(), tls.trustManager()));
    configure(url);
    assertEquals(200, call("request", info).number("status", 0));
    submit("r", true);
    say("r", "event: end\ndata: {}\n\n");
    await(() -> phone.notices.size() == 1);
  }

  @Test
  public void sendsPlainHttpToAPrivateAddressOnlyWithConsent() {
    call("forget", Json.of());
    boot(new OkHttpClient.Builder().dns(name -> List.of(InetAddress.getByName("127.0.0.1"))));
    Json config = Json.of("baseUrl", "http://desk.lan:" + server.getPort() + "/");
    Json info = Json.of("method", "GET", "path", "info");
    call("configure", config);
    assertEquals("cleartext", call("request", info).string("failure"));
    call("configure", config.put("allowCleartext", true));
    assertEquals(200, call("request", info).number("status", 0));
    assertEquals(1, requests.size());
  }

  @Test
  public void namesAnUnknownHostAndARefusedPort() {
    Json info = Json.of("method", "GET", "path", "info");
    server.close();
    assertEquals("refused", call("request", info).string("failure"));
    boot(
        new OkHttpClient.Builder()
            .dns(
                name -> {
                  throw new UnknownHostException(name);
                }));
    configure("https://nowhere.invalid/");
    assertEquals("dns", call("request", info).string("failure"));
  }
}
