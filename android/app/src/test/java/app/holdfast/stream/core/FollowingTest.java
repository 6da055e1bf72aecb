package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Target;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.Before;
import org.junit.Test;

/** The service and the notifications, for a server that has the {@code conversations} feature. */
public class FollowingTest extends HostFixture {
  private static final String END = event("end", Json.of());
  private static final String ASK = event("ask", Json.of("ask_id", "a", "title", "Run it?"));

  private static String event(String type, Json data) {
    return "event: " + type + "\ndata: " + data + "\n\n";
  }

  private static String subagent(String id) {
    return event(
        "subagent",
        Json.of("task_id", "task-" + id, "request_id", id, "conversation_id", "remote-" + id)
            .put("title", "Child " + id));
  }

  private static Json request(String id) {
    return Json.of("protocol", "task", "serverId", "s", "requestId", id, "taskId", "task-" + id)
        .put("conversationId", "c-" + id)
        .put("text", "");
  }

  private void follow(String id) {
    call("reattach", Json.of("request", request(id)));
  }

  @Before
  public void offerConversations() {
    String baseUrl = "http://127.0.0.1:" + server.getPort() + "/";
    call("configure", Json.of("baseUrl", baseUrl, "canCancel", true, "conversations", true));
  }

  @Test
  public void keepsTheServiceForSubagentsAndAnnouncesOnlyTheirFailures() throws IOException {
    follow("r");
    background();
    say("r", subagent("good") + subagent("stopped") + subagent("bad") + END);
    say("good", END);
    say("stopped", event("error", Json.of("code", "cancelled")));
    await(() -> phone.service.count() == 1);
    say("bad", event("error", Json.of("error", "No")));
    await(() -> phone.service == null);

    assertEquals(List.of("c-r", "remote-bad"), phone.notices.stream().map(Notice::tag).toList());
    assertEquals("Child bad", ((Notice.Result) phone.notices.getLast()).title());
  }

  @Test
  public void announcesASubagentsAskUnderTheAppsIdAndLetsTheServiceGoIfUnanswered()
      throws IOException {
    follow("r");
    say("r", subagent("child"));
    await(() -> streams.containsKey("child"));
    call("submit", Json.of("request", request("child")));
    background();
    say("child", ASK);
    await(() -> phone.notices.size() == 1);
    assertEquals(
        new Target("s", "c-child", null), ((Notice.Ask) phone.notices.getFirst()).target());

    skip(TimeUnit.MINUTES.toMillis(30));
    assertNull(phone.service);
    assertEquals(Notice.Reason.UNANSWERED, ((Notice.ComeBack) phone.notices.getLast()).reason());
  }

  @Test
  public void announcesNoSkipNoSteerAndNoStopForDescendants() throws IOException {
    answer = Json.of("task_id", "task-stop", "status", "completed").toString();
    follow("skipped");
    follow("steered");
    call("submit", Json.of("request", request("stop").put("descendants", true)));
    background();
    say("skipped", event("error", Json.of("code", "skipped")));
    say("steered", event("end", Json.of("steered_into", "task-r")));
    await(() -> phone.service == null);
    assertEquals(List.of(), phone.notices);
  }

  @Test
  public void announcesNoAskThatABacklogShowsAnswered() throws IOException {
    follow("r");
    say("r", ASK + event("ask_done", Json.of("ask_id", "a")) + END);
    await(() -> phone.service == null);
    assertEquals(1, phone.shown.get());
  }

  @Test
  public void keepsASubagentsEntryThroughAnOverflow() throws IOException {
    follow("r");
    background();
    say("r", subagent("child") + event("tool", Json.of()).repeat(6000) + END);
    await(() -> phone.notices.size() == 1);
    assertTrue(journal().contains("\"gap\""));
    assertTrue(journal().contains("remote-child"));
  }

  @Test
  public void takesNoWakeLockAndNoServiceForTheAppsOwnCalls() {
    call("request", Json.of("method", "GET", "path", "conversations"));
    assertNull(phone.service);

    follow("r");
    await(() -> journal().contains("attached"));
    skip(20_000);
    phone.wakeLocks.clear();
    call("request", Json.of("method", "GET", "path", "conversations"));
    call("downloadAttachment", Json.of("id", "f", "path", "attachments/f"));
    assertNotNull(phone.service);
    assertEquals(List.of(), phone.wakeLocks);
  }

  @Test
  public void leavesNothingOfADownloadThatIsTooLarge() {
    answer = "x".repeat((25 << 20) + 1);
    Json result = call("downloadAttachment", Json.of("id", "f", "path", "attachments/f"));
    assertEquals(413, result.number("status", 0));
    assertEquals(List.of(), Disk.list(new File(temporary.getRoot(), "attachments")));
  }
}
