package app.holdfast.stream.core.notify;

import java.util.regex.Pattern;

/** Removes terminal escape codes, even from a text that was cut in the middle of one. */
final class TerminalCodes {
  /** A control sequence, a string such as a link or a window's title, or a short escape. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?:\\x1b\\[|\\x9b)[0-?]*[ -/]*[@-~]?"
              + "|\\x1b[\\]PX^_][^\\x07\\x1b\\n]*\\x07?"
              + "|\\x1b[ -/]*[0-~]?");

  /** The part of a line that a carriage return overwrites. */
  private static final Pattern OVERDRAWN = Pattern.compile("(?md)^.*\\r(?=[^\\r\\n])");

  private TerminalCodes() {}

  static String strip(String text) {
    return OVERDRAWN.matcher(ESCAPE.matcher(text).replaceAll("")).replaceAll("");
  }
}
