package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.notify.Approval;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.Test;

/** What a notification says, and what it lets the user grant. */
public class NoticesTest extends HostFixture {
  private static Json option(String kind, String label) {
    return Json.of("id", label, "kind", kind, "label", label);
  }

  private static Json ask(Object... fields) {
    return Json.of(fields)
        .put("ask_id", "a")
        .put("title", "Run")
        .put(
            "options",
            List.of(
                option("allow", "Allow once"),
                option("allow_always", "Always"),
                option("deny", "Reject")));
  }

  private Notice noticeOf(String type, Json data) throws IOException {
    String id = UUID.randomUUID().toString();
    phone.notices.clear();
    submit(id, true);
    say(id, "event: " + type + "\ndata: " + data + "\n\n");
    await(() -> phone.notices.size() == 1);
    return phone.notices.getFirst();
  }

  private String allowOf(Json ask) throws IOException {
    return ((Notice.Ask) noticeOf("ask", ask)).allow();
  }

  @Test
  public void offersAShortCommandInTheAgentsWords() throws IOException {
    Notice.Ask notice =
        (Notice.Ask) noticeOf("ask", ask("command", "npm test", "detail", "npm test"));
    assertNotNull(notice.allow());
    assertEquals(
        List.of("npm test", "Allow once", "Reject"),
        List.of(notice.detail(), notice.allowLabel(), notice.denyLabel()));
  }

  @Test
  public void offersNoAllowForWhatItCannotShowWhole() throws IOException {
    for (Json ask :
        List.of(
            ask("truncated", true),
            ask("markdown", "1. Drop the table"),
            ask("fields", List.of(Json.of("id", "where"))),
            ask("hunks", List.of(Json.of("path", "a"))),
            ask("command", "ls\nrm -r logs"),
            ask("detail", "ls", "command", "x".repeat(200)),
            ask("detail", "ls" + " ".repeat(200) + "; rm -r logs"),
            ask("detail", "rm -r logs\rls"),
            ask("detail", "ls \033[8m; rm -r logs"),
            ask("detail", "ls " + (char) 0x202e + "sgol r- mr"))) {
      assertNull(ask.toString(), allowOf(ask));
    }
  }

  @Test
  public void offersNoAllowForOptionsThatOneButtonCannotStandFor() throws IOException {
    for (List<Json> options :
        List.of(
            List.of(
                option("allow", "Production"), option("allow", "Staging"), option("deny", "Skip")),
            List.of(option("allow", "Production"), option(null, "Staging")),
            List.of(option("allow", "Yes, and approve each edit by hand")))) {
      assertNull(options.toString(), allowOf(ask().put("options", options)));
    }
  }

  @Test
  public void holdsASessionsApprovalToTheSameRule() {
    Json frame = Json.of("toolName", "bash", "arguments", Json.of("command", "ls").toString());
    assertNotNull(Approval.ofFrame(frame).allow());
    assertNull(Approval.ofFrame(frame.put("ask", ask("truncated", true))).allow());
    assertNull(
        Approval.ofFrame(Json.of("arguments", Json.of("command", "ls\nrm -r logs"))).allow());
    assertNull(Approval.ofFrame(Json.of("questions", List.of(), "ask", ask())).deny());
  }

  @Test
  public void saysThatAReplyWasCutOff() throws IOException {
    Notice notice = noticeOf("end", Json.of("text", "Rome was", "cut_off", "max_tokens"));
    assertEquals(Notice.Outcome.CUT_OFF, ((Notice.Result) notice).outcome());
  }

  @Test
  public void showsNoTerminalCodes() throws IOException {
    String printed =
        " 10%\r100%\033[K\r\n\033[1;31mFAIL\033(B\033[m \033]8;;file:///a\033\\a.ts\033]8;;\007 \033[38;5";
    assertEquals(
        "100% FAIL a.ts", ((Notice.Result) noticeOf("end", Json.of("text", printed))).preview());
    assertEquals("ls", ((Notice.Ask) noticeOf("ask", ask("detail", "\033[1mls\033[0m"))).detail());
  }
}
