package app.holdfast.stream.core;

import java.util.Random;
import java.util.stream.Collectors;

/** Seeded nonsense, made of the pieces that the parsers care about. */
public final class Noise {
  private Noise() {}

  public static String next(Random random) {
    String[] pieces = {
      "data:",
      "id:",
      "event:",
      "\n",
      "\r",
      "\n\n",
      "{",
      "}",
      "[",
      "]",
      "\"",
      "\\",
      "\\u",
      "\"type\":",
      "1e999",
      ",",
      "'",
      "\0",
      "é"
    };
    return random
        .ints(random.nextInt(30), 0, pieces.length)
        .mapToObj(at -> pieces[at])
        .collect(Collectors.joining());
  }
}
