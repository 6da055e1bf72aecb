package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.UserAction;
import java.util.Collections;
import java.util.function.Function;

/** Posts one account's notifications: each only once, and none about what is on screen. */
public final class Notifier {
  /** The tag of the notice that asks the user to open the app. */
  public static final String COME_BACK = "come-back";

  private static final int SHORT_CHARS = 140;

  private static final int DETAIL_CHARS = 400;

  private static final int READ_CHARS = 4000;

  private final Environment environment;
  private final Journal journal;
  private final String serverId;

  public Notifier(Environment environment, Journal journal, String serverId) {
    this.environment = environment;
    this.journal = journal;
    this.serverId = serverId;
  }

  /** The start of a text on one line, cut between characters. */
  public static String shorten(String text) {
    return cut(plain(text.trim()).replaceAll("[\\s\\p{Cc}]+", " ").trim(), SHORT_CHARS);
  }

  /** The tag of a conversation's result. */
  static String tagOf(Target target) {
    return target.conversationId() == null
        ? target.serverId() + "-" + target.sessionId()
        : target.conversationId();
  }

  /** Announces the run named by {@code key}, once its reply is on disk. */
  public void result(Subject subject, String key, Notice.Outcome outcome, String preview) {
    Target target = subject.target();
    String title = shorten(subject.title());
    once(key, target, new Notice.Result(tagOf(target), target, title, outcome, shorten(preview)));
  }

  /** {@code key} names the ask within the account. {@code actionOf} gives an option's answer. */
  public void ask(
      Subject subject,
      String key,
      Approval approval,
      Function<Approval.Option, UserAction> actionOf) {
    Function<Approval.Option, String> button =
        option ->
            option == null
                ? null
                : UserAction.encode(Collections.singletonList(actionOf.apply(option)));
    Approval.Option allow = approval.allow();
    Approval.Option deny = approval.deny();
    Notice notice =
        new Notice.Ask(
            askTag(key),
            subject.target(),
            shorten(subject.title()),
            cut(plain(approval.question()), DETAIL_CHARS),
            cut(plain(approval.detail()), DETAIL_CHARS),
            button.apply(allow),
            button.apply(deny),
            allow == null ? "" : allow.label(),
            deny == null ? "" : deny.label());
    once(key, subject.target(), notice);
  }

  public void withdrawAsk(String key) {
    environment.platform.withdraw(askTag(key));
  }

  /** Does nothing in the foreground, where the app shows the reason itself. */
  public void askToOpenApp(Target target, Notice.Reason reason) {
    if (!environment.foreground) {
      environment.platform.show(new Notice.ComeBack(tagOf(target), target, reason));
    }
  }

  private void once(String key, Target target, Notice notice) {
    environment.wakeLock.holdToWork();
    boolean fresh = journal.notified.add(key);
    journal.commit();
    if (fresh
        && !(environment.foreground && tagOf(target).equals(environment.visibleConversation))) {
      environment.platform.show(notice);
    }
  }

  private String askTag(String key) {
    return serverId + " " + key;
  }

  /** The start of a text, without its terminal codes. */
  private static String plain(String text) {
    return TerminalCodes.strip(text.substring(0, Math.min(text.length(), READ_CHARS)));
  }

  private static String cut(String text, int chars) {
    if (text.length() <= chars) {
      return text;
    }
    return text.substring(
            0, Character.isLowSurrogate(text.charAt(chars - 1)) ? chars - 2 : chars - 1)
        + "…";
  }
}
