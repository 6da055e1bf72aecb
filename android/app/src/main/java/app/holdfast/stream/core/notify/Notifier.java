package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Button;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Posted;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Posts one account's notifications: each only once, and none about what is on screen. */
public final class Notifier {
  /** The tag of the notice that asks the user to open the app. */
  public static final String COME_BACK = "come-back";

  private static final int SHORT_CHARS = 140;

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

  /** This account's notifications that are still showing. */
  public List<Posted> posted() {
    return environment.platform.posted().stream()
        .filter(each -> each.target().serverId().equals(serverId))
        .collect(Collectors.toList());
  }

  /** Marks what the last process showed, since it may have died before it could. */
  public void markPosted() {
    posted().stream().map(Posted::key).filter(Objects::nonNull).forEach(journal.notified::add);
  }

  /** Whether the end of the run named by {@code key} has been announced. */
  public boolean hasAnnounced(String key) {
    return journal.notified.has(key);
  }

  /**
   * Announces the run named by {@code key}, once its reply is on disk.
   *
   * @param rev as in {@link Notice.Result}
   * @param followUp what a typed reply sends, or null
   */
  public void result(
      Subject subject,
      String key,
      Notice.Outcome outcome,
      String preview,
      Long rev,
      Press followUp) {
    String title = shorten(subject.title());
    String reply = Button.encode(null, followUp);
    once(
        key,
        new Notice.Result(key, subject.target(), title, outcome, shorten(preview), rev, reply));
  }

  /** {@code key} names the ask within the account. */
  public void ask(Subject subject, String key, Approval approval, AskButtons buttons) {
    String tag = Notice.Ask.tagOf(serverId, key);
    Approval.Option allow = approval.allow();
    Approval.Option deny = approval.deny();
    Notice notice =
        new Notice.Ask(
            key,
            subject.target(),
            shorten(subject.title()),
            cut(plain(approval.question()), Approval.DETAIL_CHARS),
            cut(plain(approval.detail()), Approval.DETAIL_CHARS),
            Button.encode(tag, allow == null ? null : buttons.choice().apply(allow)),
            Button.encode(tag, deny == null ? null : buttons.choice().apply(deny)),
            allow == null ? "" : allow.label(),
            deny == null ? "" : deny.label(),
            Button.encode(tag, buttons.typed()),
            Button.encode(tag, buttons.stop()));
    once(key, notice);
  }

  /** What an ask's buttons do. {@code typed} is null if it takes no typed answer. */
  public record AskButtons(Function<Approval.Option, Press> choice, Press typed, Press stop) {}

  public void withdrawAsk(String key) {
    environment.platform.withdraw(Notice.Ask.tagOf(serverId, key));
  }

  /** Takes away those of this account's notifications that match. */
  public void withdraw(Predicate<Posted> matches) {
    posted().stream().filter(matches).forEach(each -> environment.platform.withdraw(each.tag()));
  }

  /** Answers a press with how far it has got. */
  public void receipt(Press press, Notice.Delivery delivery) {
    Subject subject = press.subject();
    Notice.Deed deed =
        press instanceof Press.FollowUp
            ? Notice.Deed.MESSAGE
            : press.isStop() ? Notice.Deed.STOP : Notice.Deed.ANSWER;
    String words = cut(plain(press.words()), Approval.DETAIL_CHARS);
    if (environment.isOnScreen(subject.target())) {
      environment.withdrawVisible();
    } else {
      environment.platform.show(
          new Notice.Receipt(subject.target(), shorten(subject.title()), deed, words, delivery));
    }
  }

  /** Brings a receipt up to date, unless a result has taken its place, which says more. */
  public void updateReceipt(Press press, Notice.Delivery delivery) {
    String tag = press.subject().target().tag();
    if (posted().stream()
        .noneMatch(each -> each.kind() == Posted.Kind.RESULT && each.tag().equals(tag))) {
      receipt(press, delivery);
    }
  }

  /** Does nothing in the foreground, where the app shows the reason itself. */
  public void askToOpenApp(Target target, Notice.Reason reason) {
    if (!environment.foreground) {
      environment.platform.show(new Notice.ComeBack(target.tag(), target, reason, null));
    }
  }

  public void pushTest() {
    environment.platform.show(new Notice.PushTest(new Target(serverId, null, null)));
  }

  /**
   * It shows before it marks, so a death between the two loses nothing: see {@link #markPosted}.
   */
  private void once(String key, Notice notice) {
    environment.wakeLock.holdToWork();
    journal.flush();
    if (journal.notified.add(key) && !environment.isOnScreen(notice.target())) {
      environment.platform.show(notice);
    }
    journal.commit();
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
