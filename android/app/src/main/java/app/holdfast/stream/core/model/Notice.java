package app.holdfast.stream.core.model;

/** A notification other than the service's. Its texts are the user's or the agent's, cut short. */
public sealed interface Notice {
  /** Tells notifications apart: a later one replaces an earlier one with the same tag. */
  String tag();

  /** How a task ended. */
  enum Outcome {
    FINISHED,
    /** It ended well, but its reply stops short. */
    CUT_OFF,
    FAILED,
    STOPPED
  }

  /** Why the host cannot go on until the app is opened. */
  enum Reason {
    /** Android's daily budget for the service ran out. */
    TIMEOUT,
    /** Android would not start the service, or took it away. */
    REFUSED,
    /** The server has not been heard from for 30 minutes. */
    NO_CONTACT,
    /** Nothing but unanswered asks for 30 minutes. */
    UNANSWERED,
    /** A Stop or an answer is stored, but the process that held the tokens has died. */
    ACTION_KEPT,
    /** The server no longer takes the token. */
    NEEDS_SIGN_IN,
    /** A message was refused, or may not have arrived, and waits for the user's word. */
    NEEDS_ATTENTION
  }

  /**
   * A task has ended.
   *
   * @param preview the start of the reply or of the error; may be empty
   */
  record Result(String tag, Target target, String title, Outcome outcome, String preview)
      implements Notice {}

  /**
   * An agent waits for the user.
   *
   * @param detail what is being approved; may be empty
   * @param allow for {@code Host.onAction}, or null when the ask must be answered in the app
   * @param deny likewise
   * @param allowLabel the agent's words for the button; empty if it has none
   * @param denyLabel likewise
   */
  record Ask(
      String tag,
      Target target,
      String title,
      String question,
      String detail,
      String allow,
      String deny,
      String allowLabel,
      String denyLabel)
      implements Notice {}

  /**
   * Work is left that the host is not following.
   *
   * @param target null when no one conversation is meant
   */
  record ComeBack(String tag, Target target, Reason reason) implements Notice {}
}
