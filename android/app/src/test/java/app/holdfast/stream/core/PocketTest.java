package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;

import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServiceNotification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.Before;
import org.junit.Test;

/** What a running task costs in the background, and what its notification shows. */
public class PocketTest extends HostFixture {
  private static final long MINUTE = 60_000;

  @Before
  public void pocketARunningTask() throws IOException {
    submit("r", true);
    event("r", "typing", Json.of());
    background();
    skip(20_000);
    phone.wakeLocks.clear();
  }

  /** A heartbeat leaves no trace, but the turn of the loop that it causes reads the clock. */
  private void heartbeat() throws IOException {
    long reads = phone.clockReads.get();
    say("r", ":\n\n");
    await(() -> phone.clockReads.get() > reads);
  }

  private static Json step(String text, String status) {
    return Json.of("text", text, "status", status);
  }

  @Test
  public void takesAWakeLockOnlyToFlushEveryFiveSeconds() throws IOException {
    long flushes = phone.flushes.get();
    heartbeat();
    for (int delta = 0; delta < 20; delta++) {
      event("r", "delta", Json.of("text", "a"));
    }
    assertEquals(List.of(), phone.wakeLocks);
    skip(5_000);
    assertEquals(flushes + 1, phone.flushes.get());
    assertEquals(List.of(250L), phone.wakeLocks);
  }

  @Test
  public void movesTheAlarmOnBeforeItGoesOffWhileTheConnectionLives() throws IOException {
    phone.alarmsSet.set(0);
    for (long passed = 0; passed < 25 * MINUTE; passed += 15_000) {
      event("r", "typing", Json.of());
      skip(15_000);
    }
    assertEquals(List.of(2L, 0L), List.of(phone.alarmsSet.get(), phone.alarmsFired.get()));
    assertEquals(1, requestsTo("/message").size());
  }

  @Test
  public void spendsAlarmsEverMoreSlowlyOnALostConnectionAndThenGivesUp() {
    unplugged = true;
    List<Long> pauses = new ArrayList<>();
    while (phone.alarm != null) {
      long pause = phone.alarm - phone.elapsed();
      pauses.add(pause / 1000);
      skip(pause);
      skip(0);
    }
    assertEquals(List.of(640L, 60L, 120L, 240L, 480L, 660L), pauses);
    assertEquals(Notice.Reason.NO_CONTACT, shown(Notice.ComeBack.class).reason());
  }

  @Test
  public void showsTheStepAndThePlanAndChangesAtMostEveryFiveSeconds() throws IOException {
    skip(5_000);
    long startedAt = phone.service.progress().startedAt();
    List<Json> plan =
        List.of(step("Read", "completed"), step("Mend", "in_progress"), step("Test", "pending"));
    event("r", "plan", Json.of("items", plan));
    assertEquals(
        new ServiceNotification.Progress("Mend", 1, 3, startedAt), phone.service.progress());

    event("r", "tool", Json.of("tool_id", "t", "title", "npm test"));
    skip(4_999);
    assertEquals("Mend", phone.service.progress().step());
    skip(1);
    assertEquals("npm test", phone.service.progress().step());

    event("r", "ask", Json.of("ask_id", "a"));
    assertEquals(ServiceNotification.Status.RUNNING, phone.service.status());
    skip(5_000);
    assertEquals(ServiceNotification.Status.ASKING, phone.service.status());
  }
}
