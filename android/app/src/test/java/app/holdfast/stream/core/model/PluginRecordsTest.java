package app.holdfast.stream.core.model;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Headers;
import org.junit.Test;

/** Holds the records to the TypeScript interfaces, so that a field renamed on one side fails. */
public class PluginRecordsTest {
  private static final String SOURCE =
      Stream.of("definitions.ts", "host-state.ts", "journal-entry.ts")
          .map(name -> Disk.read(new File("../../src/app/stream-host", name)))
          .collect(Collectors.joining());

  /** An object with every field of an interface, those that it inherits included. */
  private static Json sampleOf(String name, Json into) {
    Matcher found =
        Pattern.compile("(?s)interface " + name + " (?:extends (.*?) )?\\{(.*?)\n}")
            .matcher(SOURCE);
    assertTrue(name, found.find());
    for (String parent : found.group(1) == null ? new String[0] : found.group(1).split(", ")) {
      sampleOf(parent, into);
    }
    Matcher field =
        Pattern.compile("readonly (\\w+)\\??: (?:readonly )?(.*);").matcher(found.group(2));
    while (field.find()) {
      into.put(field.group(1), valueOf(field.group(2)));
    }
    return into;
  }

  private static Object valueOf(String type) {
    if (type.endsWith("[]")) {
      return List.of(valueOf(type.replace("[]", "")));
    }
    if (type.startsWith("'")) {
      return type.split("'")[1];
    }
    return switch (type) {
      case "string" -> "https://example.invalid/";
      case "number" -> 1;
      case "boolean" -> true;
      case "Readonly<Record<string, string>>" -> Json.of("a", "b");
      default -> sampleOf(type, Json.of());
    };
  }

  private static void assertFilled(String name, Object value) throws ReflectiveOperationException {
    assertFalse(
        name, Arrays.asList(null, "", false, 0, 0L, List.of(), Headers.of()).contains(value));
    if (value instanceof List<?> list) {
      assertFilled(name, list.getFirst());
    } else if (value instanceof Record) {
      for (RecordComponent part : value.getClass().getRecordComponents()) {
        assertFilled(part.getName(), part.getAccessor().invoke(value));
      }
    }
  }

  @Test
  public void fillEveryComponentFromTheDeclaredFields() throws ReflectiveOperationException {
    assertFilled("config", ServerConfig.from(sampleOf("ServerConfig", Json.of())));
    assertFilled("task", HostRequest.from(sampleOf("TaskRequest", Json.of())));
    assertFilled("session", HostRequest.from(sampleOf("SessionRequest", Json.of())));
  }

  @Test
  public void nameAMissingFieldAtOnce() {
    Json request = sampleOf("TaskRequest", Json.of()).put("text", null);
    assertEquals(
        "Missing text",
        assertThrows(IllegalArgumentException.class, () -> HostRequest.from(request)).getMessage());
  }
}
