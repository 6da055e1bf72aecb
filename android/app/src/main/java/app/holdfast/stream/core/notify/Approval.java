package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a notification can show of an ask. It offers Allow only if it can show all that the ask
 * grants, and exactly one option allows it.
 *
 * @param allow null when the user must look in the app
 * @param deny null when no single button can deny it
 */
public record Approval(String question, String detail, Option allow, Option deny) {
  /** How much a notification shows when it pops up, before it is expanded. */
  private static final int WHOLE_CHARS = 120;

  /** How much it shows when it is expanded, as it is while the user types. */
  static final int DETAIL_CHARS = 400;

  private static final int LABEL_CHARS = 20;

  /** Line breaks, terminal codes, and characters that are invisible or reorder their neighbours. */
  private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  /** The same, as JSON spells them. */
  private static final Pattern ESCAPED = Pattern.compile("\\\\[nrbfu]");

  /** With an empty {@code label} the button has the app's own word. */
  public record Option(String id, String label) {}

  /** Reads the task protocol's {@code ask}. */
  public static Approval of(Json ask) {
    String question = ask.string("title", "");
    String given = ask.string("detail", "");
    Stream<String> parts = Stream.of(ask.string("command", ""), ask.string("input", ""));
    String detail =
        join(Stream.concat(parts.filter(part -> !given.contains(part)), Stream.of(given)));
    List<Json> options = ask.objects("options");
    List<Json> allows = ofKind(options, "allow");
    List<Json> denials = ofKind(options, "deny");
    // An option of no known kind is a choice between things, which Allow and Deny would hide.
    boolean yesOrNo =
        allows.size() == 1
            && options.size() == 1 + denials.size() + ofKind(options, "allow_always").size();
    boolean needsTheApp =
        ask.flag("truncated")
            || ask.has("markdown")
            || !ask.objects("fields").isEmpty()
            || !ask.objects("hunks").isEmpty();
    boolean whole = !needsTheApp && fits(question, detail);
    Option allow = yesOrNo && whole ? button(allows.get(0)) : null;
    return new Approval(question, detail, allow, denials.isEmpty() ? null : button(denials.get(0)));
  }

  /** Reads a {@code tool_approval_request} or {@code ask_user_questions} frame's data. */
  public static Approval ofFrame(Json frame) {
    boolean questions = frame.has("questions");
    if (frame.has("ask")) {
      Approval ask = of(frame.object("ask"));
      return questions ? new Approval(ask.question, ask.detail, null, null) : ask;
    } else if (questions) {
      List<String> texts = frame.list("questions", each -> each.string("question", ""));
      return new Approval(join(texts.stream()), "", null, null);
    }
    String tool = frame.string("toolName", "");
    String arguments = frame.has("arguments") ? frame.raw.opt("arguments").toString() : "";
    String danger = frame.string("dangerReason", "");
    boolean whole =
        !frame.flag("argumentsTruncated")
            && !ESCAPED.matcher(arguments).find()
            && fits(tool, arguments + danger);
    Option allow = whole ? new Option("allow", "") : null;
    return new Approval(tool, join(Stream.of(arguments, danger)), allow, new Option("deny", ""));
  }

  /** Whether the expanded notification shows all its text. */
  public boolean isReadable() {
    return question.length() + detail.length() <= DETAIL_CHARS;
  }

  private static boolean fits(String question, String detail) {
    String text = question.trim() + detail.trim();
    return question.length() + detail.length() <= WHOLE_CHARS && !HIDDEN.matcher(text).find();
  }

  private static Option button(Json option) {
    String label = option.string("label", "").trim();
    boolean readable = label.length() <= LABEL_CHARS && !HIDDEN.matcher(label).find();
    return readable && option.string("id") != null ? new Option(option.string("id"), label) : null;
  }

  private static List<Json> ofKind(List<Json> options, String kind) {
    return options.stream()
        .filter(option -> kind.equals(option.string("kind")))
        .collect(Collectors.toList());
  }

  private static String join(Stream<String> parts) {
    return parts.filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }
}
