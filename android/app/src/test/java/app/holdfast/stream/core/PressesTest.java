package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Target;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Test;

/** What becomes of a press on a notification whose process has died. */
public class PressesTest extends HostFixture {
  private static final List<Json> YES_OR_NO =
      List.of(Json.of("id", "y", "kind", "allow"), Json.of("id", "n", "kind", "deny"));

  @Before
  public void rememberTheAccount() {
    call("remember", Json.of());
  }

  private Notice.Ask ask(String id, Json ask) throws IOException {
    host.setForeground(true);
    phone.notices.clear();
    submit(id, true);
    background();
    event(id, "ask", ask.put("ask_id", "a").put("title", "Go on?"));
    return shown(Notice.Ask.class);
  }

  private Notice.Ask approval() throws IOException {
    return ask("r", Json.of("options", YES_OR_NO));
  }

  private void awaitReceipt(Notice.Delivery delivery) {
    await(() -> shown(Notice.Receipt.class).delivery() == delivery);
  }

  private Json answerTo(String id) {
    String path = "/tasks/task-" + id + "/answers ";
    await(() -> !requestsTo(path).isEmpty());
    assertEquals(1, requestsTo(path).size());
    return Json.parse(requestsTo(path).getFirst().substring(path.length()));
  }

  private static Json field(String id, String type, boolean required) {
    return Json.of("id", id, "type", type, "required", required);
  }

  @Test
  public void theJobDeliversTheFirstAnswerOnceThereIsANetwork() throws IOException {
    Notice.Ask ask = approval();
    unplugged = true;
    restart();
    host.onAction(ask.deny(), null).join();
    host.onAction(ask.allow(), null).join();
    awaitReceipt(Notice.Delivery.WAITING);
    assertTrue(phone.jobScheduled);
    assertFalse(phone.shade.containsKey(ask.tag()));

    restart();
    CompletableFuture<Boolean> again = host.onDeliveryJob();
    skip(0);
    skip(20_000);
    assertTrue(again.join());

    restart();
    unplugged = false;
    assertFalse(host.onDeliveryJob().join());
    assertEquals("n", answerTo("r").string("option_id"));
    awaitReceipt(Notice.Delivery.DELIVERED);
    assertNull(phone.service);
    assertEquals(List.of(), phone.wakeLocks);
    // This server attaches only by a POST, and one with no message could start an empty task.
    assertEquals(1, requestsTo("/message").size());
    assertEquals(List.of(), Disk.list(new File(temporary.getRoot(), "outboxes")));
  }

  @Test
  public void onlyTheServersOwnWordMakesAStopDelivered() throws IOException {
    String stop = approval().stop();
    answer = "<html>Sign in to the Wi-Fi</html>";
    restart();
    host.onAction(stop, null).join();
    await(() -> !requestsTo("/tasks/task-r/cancel").isEmpty());
    skip(0);
    assertEquals(Notice.Delivery.WAITING, shown(Notice.Receipt.class).delivery());

    answer = "{\"task_id\":\"task-r\",\"status\":\"cancelled\",\"started\":true}";
    restart();
    assertFalse(host.onDeliveryJob().join());
    awaitReceipt(Notice.Delivery.DELIVERED);
  }

  @Test
  public void saysWhenAFullDiskKeepsAPressOnlyInMemoryAndStillDeliversIt() throws IOException {
    Notice.Ask ask = approval();
    unplugged = true;
    restart();
    phone.diskFull = true;
    host.onAction(ask.allow(), null).join();
    awaitReceipt(Notice.Delivery.UNSAVED);

    unplugged = false;
    host.onNetworkChanged(true);
    assertEquals("y", answerTo("r").string("option_id"));
  }

  @Test
  public void keepsAPressOnTheFirstReleasesButtonForTheApp() throws IOException {
    approval();
    restart();
    String body = Json.of("ask_id", "a", "option_id", "n").toString();
    Json entry =
        Json.of("serverId", "s", "stream", "r", "kind", "answer", "askId", "a", "body", body);
    host.onAction(Json.of("entries", List.of(entry)).toString(), null).join();
    awaitReceipt(Notice.Delivery.KEPT);

    restart();
    configure(baseUrl());
    submit("r", false);
    assertEquals("n", answerTo("r").string("option_id"));
  }

  @Test
  public void takesATypedAnswerOnlyWhereOneTextCompletesIt() throws IOException {
    Json own = field("own", "text", false);
    for (Json ask :
        List.of(
            Json.of("options", YES_OR_NO),
            Json.of("free_text", true, "truncated", true),
            Json.of("fields", List.of(own, field("other", "text", false))),
            Json.of("fields", List.of(own, field("pick", "choice", true))))) {
      assertNull(ask.toString(), ask(UUID.randomUUID().toString(), ask).reply());
    }
    String free = ask("free", Json.of("free_text", true)).reply();
    String form =
        ask("form", Json.of("fields", List.of(field("pick", "choice", false), own))).reply();

    restart();
    host.onAction(free, " \n").join();
    assertEquals(List.of(), phone.notices);
    host.onAction(free, " \"a\" 一\n").join();
    host.onAction(form, "Mine").join();
    assertEquals("\"a\" 一", answerTo("free").string("text"));
    assertEquals("{\"own\":\"Mine\"}", answerTo("form").object("values").toString());
  }

  @Test
  public void aTypedMessageNeverOvertakesOneThatOnlyTheAppCanSend() throws IOException {
    submit("r", true);
    background();
    event("r", "end", Json.of("text", "Done"));
    String reply = shown(Notice.Result.class).reply();
    unplugged = true;
    host.setForeground(true);
    Json unsent =
        Json.of("protocol", "task", "serverId", "s", "requestId", "next", "conversationId", "c-r");
    call("submit", Json.of("request", unsent.put("title", "").put("text", "First")));

    restart();
    unplugged = false;
    host.onAction(reply, "Second").join();
    assertFalse(host.onDeliveryJob().join());
    awaitReceipt(Notice.Delivery.KEPT);
    assertEquals(1, requestsTo("/message").size());
    assertTrue(journal().contains("Second"));
  }

  @Test
  public void signingOutLeavesNoKeyNoPressAndNothingForALaterOne() throws IOException {
    Notice.Ask ask = approval();
    unplugged = true;
    host.onAction(ask.deny(), null).join();
    call("forget", Json.of());
    assertEquals(Map.of(), phone.shade);

    restart();
    host.onAction(ask.stop(), null).join();
    assertFalse(host.onDeliveryJob().join());
    assertEquals(List.of(), phone.notices);
    try (Stream<Path> all = Files.walk(temporary.getRoot().toPath())) {
      assertEquals(List.of(), all.filter(Files::isRegularFile).toList());
    }
  }

  @Test
  public void keepsATapUntilAPageTakesIt() {
    background();
    host.onTapped(new Target("s", "c", null));
    skip(1_000);
    phone.hints.clear();
    host.setForeground(true);
    skip(0);
    skip(1_000);
    assertTrue(phone.hints.contains("tapped"));
    assertEquals("c", call("takeTap", Json.of()).object("tap").string("conversationId"));
    assertFalse(call("takeTap", Json.of()).has("tap"));
  }
}
