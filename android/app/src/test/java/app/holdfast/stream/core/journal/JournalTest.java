package app.holdfast.stream.core.journal;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.FakePhone;
import app.holdfast.stream.core.Noise;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JournalTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();
  private final FakePhone disk = new FakePhone(null);

  private Journal open(File folder) {
    return new Journal(folder, disk, disk.wall(), (message, cause) -> {});
  }

  private Journal open() {
    return open(temporary.getRoot());
  }

  private static Json event(String stream, String type, Object data) {
    return Json.of("stream", stream, "kind", "event", "type", type, "data", data.toString());
  }

  /** Each entry's data, or the stream of a gap after an exclamation mark. */
  private static List<String> read(Journal journal, Position from) {
    List<String> seen = new ArrayList<>();
    Position after = from;
    for (boolean more = true; more; ) {
      Json page = journal.read(after, null);
      page.objects("entries")
          .forEach(entry -> seen.add(entry.string("data", "!" + entry.string("stream"))));
      after = Position.from(page.object("last"));
      more = page.flag("more");
    }
    return seen;
  }

  @Test
  public void replaysOlderEpochsFirstAndNothingAcknowledged() {
    Journal first = open();
    first.append(event("a", "delta", 1));
    Position one = first.head();
    first.append(event("a", "delta", 2));
    first.commit();
    first.acknowledge(one);
    first.append(event("a", "delta", "never flushed"));
    Position lost = first.head();

    Journal second = open();
    second.append(event("a", "delta", 3));
    assertEquals(List.of("2", "3"), read(second, null));
    assertEquals("A lost tail must not hide a new entry", List.of("3"), read(second, lost));
    second.acknowledge(second.head());
    assertEquals(List.of(), read(open(), null));
    assertEquals(Set.of("meta.json", "notified.bin"), Set.of(temporary.getRoot().list()));
  }

  @Test
  public void neverReplaysWronglyWhereverItsFilesAreCutOrDamaged() throws IOException {
    Random random = new Random(20261225);
    for (int round = 0; round < 400; round++) {
      File folder = temporary.newFolder();
      List<String> written = new ArrayList<>();
      for (int epochs = 1 + random.nextInt(2); epochs > 0; epochs--) {
        Journal journal = open(folder);
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
          written.add(written.size() + " 你好 \"\n" + "x".repeat(random.nextInt(9)));
          journal.append(event("s" + random.nextInt(2), "delta", written.getLast()));
        }
        journal.commit();
      }
      List<File> files = Disk.list(folder);
      files.remove(new File(folder, NotifiedMarks.FILE_NAME));
      files.sort(Comparator.comparing(Disk::read, Comparator.comparingInt(String::length)));
      Path victim = files.get(random.nextInt(files.size())).toPath();
      byte[] bytes = Files.readAllBytes(victim);
      int at = random.nextInt(bytes.length);
      if (victim.endsWith("meta.json") || random.nextBoolean()) {
        bytes = Arrays.copyOf(bytes, at);
      } else {
        bytes[at] ^= (byte) (1 + random.nextInt(255));
      }
      Files.write(victim, bytes);

      List<String> seen = read(open(folder), null);
      // Up to the first gap it is exactly what was written, and after it nothing is invented or
      // repeated.
      int gap = seen.indexOf("!*");
      assertEquals(
          "Round " + round,
          gap < 0 ? written : written.subList(0, gap),
          gap < 0 ? seen : seen.subList(0, gap));
      seen.removeIf("!*"::equals);
      assertTrue(written.containsAll(seen));
      assertEquals(seen.size(), new HashSet<>(seen).size());
    }
  }

  @Test
  public void survivesNoise() {
    Random random = new Random(2);
    for (int round = 0; round < 20_000; round++) {
      String noise = Noise.next(random);
      assertNull(JournalLine.decode(noise));
      assertNotNull(new JournalMeta(noise).encode());
    }
  }

  @Test
  public void overflowDropsDeltasFirstAndNeverWhatIsVital() {
    Journal journal = open();
    journal.append(event("a", "tool", "tool"));
    journal.append(event("a", "ask", "ask"));
    journal.append(event("b", "delta", "other stream"));
    Position midway = null;
    for (int count = 0; count < 3 * Backlog.STREAM_ENTRIES; count++) {
      journal.append(event("a", "delta", count));
      midway = count == 10 ? journal.head() : midway;
    }
    journal.append(event("a", "end", "end"));
    journal.commit();

    for (Journal each : List.of(journal, open())) {
      List<String> seen = read(each, null);
      assertEquals(List.of("tool", "ask", "other stream", "!a"), seen.subList(0, 4));
      assertEquals("end", seen.getLast());
      assertTrue(seen.size() <= Backlog.STREAM_ENTRIES + 5);
      assertEquals("!a", read(each, midway).getFirst());
    }
  }

  @Test
  public void boundsAStreamAndItsFileBySize() {
    Journal journal = open();
    for (int count = 0; count < 70; count++) {
      journal.append(event("a", "tool", "x".repeat(1 << 20)));
      journal.flush();
    }
    assertTrue(read(journal, null).size() <= 11);
    assertTrue(Disk.list(temporary.getRoot()).stream().mapToLong(File::length).sum() < 45 << 20);
    assertEquals(read(journal, null), read(open(), null));
  }

  @Test
  public void aFullDiskDelaysDurabilityAndLosesNothing() {
    Journal journal = open();
    AtomicInteger durable = new AtomicInteger();
    journal.append(event("a", "delta", 1));
    journal.commit();
    disk.diskFull = true;
    journal.append(event("a", "delta", 2));
    journal.whenDurable(durable::incrementAndGet);
    assertEquals(0, durable.get());
    assertEquals(List.of("1", "2"), read(journal, null));
    assertEquals(List.of("1", "!*"), read(open(), null));

    disk.diskFull = false;
    journal.commit();
    assertEquals(1, durable.get());
    assertEquals(List.of("1", "2"), read(open(), null));
  }

  @Test
  public void remembersTheNewestMarksAndSweepsOnlyOldOrphans() throws IOException {
    Journal journal = open();
    for (int key = 0; key <= 512; key++) {
      assertTrue(journal.notified.add("request " + key));
    }
    journal.commit();
    File old = temporary.newFile("old.jsonl");
    for (File file : Disk.list(temporary.getRoot())) {
      assertTrue(file.setLastModified(disk.wall() - TimeUnit.HOURS.toMillis(25)));
    }
    File recent = temporary.newFile("recent.jsonl");

    assertFalse(open().notified.add("request 1"));
    assertFalse(open().notified.add("request 512"));
    assertTrue(open().notified.add("request 0"));
    assertFalse(old.exists());
    assertTrue(recent.exists());
  }

  @Test
  public void claimsTheSpaceForItsMarksAgainWhenTheirFileIsCut() throws IOException {
    Files.write(temporary.newFile(NotifiedMarks.FILE_NAME).toPath(), new byte[13]);
    Journal journal = open();
    journal.commit();
    disk.diskFull = true;
    assertTrue(journal.notified.add("request"));
    journal.commit();
    assertFalse(open().notified.add("request"));
  }

  @Test
  public void opensEveryVersionAndLosesNothingBySavingIt() throws IOException {
    for (int version = 1; version <= JournalMeta.VERSION; version++) {
      File folder = temporary.newFolder();
      for (File file : Disk.list(new File("../../e2e/formats/journal-v" + version))) {
        Files.copy(file.toPath(), folder.toPath().resolve(file.getName()));
      }
      for (int starts = 0; starts < 2; starts++) {
        Journal journal = open(folder);
        assertEquals(starts == 0 ? version : JournalMeta.VERSION, journal.meta.version);
        List<String> types =
            journal.lines().stream().map(line -> line.kind() + " " + line.type()).toList();
        assertEquals(List.of("event delta", "event end"), types);
        assertFalse(read(journal, null).contains("!*"));
        assertFalse(journal.notified.add(journal.lines().getLast().stream()));
        journal.commit();
      }
    }
  }
}
