package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Target;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import org.junit.Test;

/** What only the Android host does. The rest is in {@code e2e/scenarios}, which both hosts run. */
public class HostCoreTest extends HostFixture {
  private static final String ASK =
      "event: ask\ndata: {\"ask_id\":\"a\",\"title\":\"Run it?\",\"options\":[{\"id\":\"y\",\"kind\":\"allow\"},{\"id\":\"n\",\"kind\":\"deny\"}]}\n\n";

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
    skip(5_000);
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
        phone.notices.stream()
            .anyMatch(
                each ->
                    each instanceof Notice.Result result
                        && result.target().equals(new Target("s", "c-r7", null))
                        && (result.title() + ": " + result.preview()).equals("Title r7: Reply 7")));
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
  public void notifiesOnceThoughTheDiskIsFullAndTheProcessThenDies() throws IOException {
    phone.diskFull = true;
    assertEquals(List.of(Notice.Ask.class, Notice.Result.class), kindsShownByARun());
    assertFalse(phone.warnings.isEmpty());

    streams.clear();
    boot(new OkHttpClient.Builder());
    configure("http://127.0.0.1:" + server.getPort() + "/");
    assertEquals(List.of(), kindsShownByARun());
  }

  @Test
  public void writesNothingWhenItStartsAgainWithNothingToDo() {
    boot(new OkHttpClient.Builder());
    configure("http://127.0.0.1:" + server.getPort() + "/");
    assertEquals(0, phone.bytesWritten.get());
  }

  @Test
  public void journalsPostingOnlyOnceThereIsAConnection() {
    server.close();
    submit("r", true);
    await(() -> call("getState", Json.of()).toString().contains("reconnecting"));
    assertFalse(journal().contains("posting"));
  }

  private List<Class<?>> kindsShownByARun() throws IOException {
    submit("r", true);
    background();
    say("r", ASK);
    await(() -> journal().contains("Run it?"));
    // The end withdraws the ask.
    List<Notice> shown = new ArrayList<>(phone.notices);
    say("r", "event: end\ndata: {}\n\n");
    await(() -> phone.service == null);
    shown.addAll(phone.notices);
    return shown.stream().<Class<?>>map(Notice::getClass).toList();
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
    server.close();
    host.onNetworkChanged(false);
    submit("r", true);
    background();
    skip(TimeUnit.MINUTES.toMillis(29));
    assertEquals(ServiceNotification.Status.OFFLINE, phone.service.status());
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

    host.onAction(ask.allow(), null).join();
    host.onAction(ask.deny(), null).join();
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
}
