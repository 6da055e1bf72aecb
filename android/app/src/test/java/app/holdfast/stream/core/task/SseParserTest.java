package app.holdfast.stream.core.task;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.Noise;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.model.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class SseParserTest {
  private static List<SseEvent> parse(byte[] bytes, Random random) throws IOException {
    SseParser parser = new SseParser();
    List<SseEvent> events = new ArrayList<>();
    for (int at = 0, count; at < bytes.length; at += count) {
      count = Math.min(1 + random.nextInt(12), bytes.length - at);
      events.addAll(parser.feed(Arrays.copyOfRange(bytes, at, at + count), count));
    }
    return events;
  }

  @Test
  public void readsTheSameEventsHoweverTheyAreSpeltAndCut() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      String colon = random.nextBoolean() ? ": " : ":";
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
      List<SseEvent> expected = new ArrayList<>();
      for (int id = 0; id < 4; id++) {
        String data = List.of("{}", "你好 🌍", "a: b\nc", "").get(random.nextInt(4));
        expected.add(new SseEvent("delta", "c" + id, data));
        text.append(
            "id"
                + colon
                + "c"
                + id
                + end
                + (random.nextBoolean() ? ": note" + end + "retry: 1" + end : ""));
        text.append(
            "event"
                + colon
                + "delta"
                + end
                + "data"
                + colon
                + data.replace("\n", end + "data" + colon)
                + end
                + end);
      }
      assertEquals(
          expected,
          parse((text + "data: unfinished" + end).getBytes(StandardCharsets.UTF_8), random));
    }
  }

  @Test
  public void survivesNoise() throws IOException {
    Random random = new Random(2);

    int events = 0;
    for (int round = 0; round < 20_000; round++) {
      String noise = Noise.next(random);
      events += parse(noise.getBytes(StandardCharsets.UTF_8), random).size();
    }
    assertTrue("The noise must reach the parser's depths", events > 500);
  }

  @Test
  public void refusesAnEndlessEventAndEndlessNesting() {
    byte[] endless = ("data: " + "x".repeat(Failure.FRAME_BYTES)).getBytes(StandardCharsets.UTF_8);
    assertThrows(Failure.TooLarge.class, () -> new SseParser().feed(endless, endless.length));
    assertFalse(Json.parse("{\"a\":" + "[".repeat(1_000_000)).has("a"));
    assertFalse(Json.parse("{'\"':" + "[".repeat(1_000_000)).has("a"));
  }
}
