package app.holdfast.stream.core.model;

/** A notification other than the service's. Its texts are the user's or the agent's, cut short. */
public sealed interface Notice {
  /** Tells notifications apart: a later one replaces an earlier one with the same tag. */
  String tag();

  /** What a tap opens. */
  Target target();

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
    /** The server no longer takes the token. */
    NEEDS_SIGN_IN,
    /** A message was refused, or may not have arrived, and waits for the user's word. */
    NEEDS_ATTENTION
  }

  /** How far something that the user did on a notification has got. */
  enum Delivery {
    /** It is stored, and on its way. */
    WAITING,
    /** It is on its way, but the disk would not take it. */
    UNSAVED,
    /** It is stored, and cannot leave until the app has been opened. */
    KEPT,
    DELIVERED,
    /** The server would not take it, or no longer wanted it. */
    REFUSED
  }

  /** What a receipt is for. */
  enum Deed {
    STOP,
    ANSWER,
    MESSAGE
  }

  /**
   * A task has ended.
   *
   * @param key names the run within its account
   * @param preview the start of the reply or of the error; may be empty
   * @param rev the least {@code read_rev} at which it has been read; null if the server cannot say
   * @param reply for {@code Host.onAction} with a typed follow-up, or null
   */
  record Result(
      String key,
      Target target,
      String title,
      Outcome outcome,
      String preview,
      Long rev,
      String reply)
      implements Notice {
    @Override
    public String tag() {
      return target.tag();
    }
  }

  /**
   * An agent waits for the user. Each button is for {@code Host.onAction}, and may be null.
   *
   * @param key names the ask within its account
   * @param detail what is being approved; may be empty
   * @param allowLabel the agent's words for the button; empty if it has none
   * @param denyLabel likewise
   * @param reply takes a typed answer
   */
  record Ask(
      String key,
      Target target,
      String title,
      String question,
      String detail,
      String allow,
      String deny,
      String allowLabel,
      String denyLabel,
      String reply,
      String stop)
      implements Notice {
    public static String tagOf(String serverId, String key) {
      return serverId + " " + key;
    }

    @Override
    public String tag() {
      return tagOf(target.serverId(), key);
    }
  }

  /**
   * Says whether a press has been delivered.
   *
   * @param words what the user chose or typed; may be empty
   */
  record Receipt(Target target, String title, Deed deed, String words, Delivery delivery)
      implements Notice {
    @Override
    public String tag() {
      return target.tag();
    }
  }

  /**
   * Work is left that the host is not following.
   *
   * @param stop for {@code Host.onAction}, or null
   */
  record ComeBack(String tag, Target target, Reason reason, String stop) implements Notice {}

  /** The push that "Send a test" asked for has arrived. */
  record PushTest(Target target) implements Notice {
    @Override
    public String tag() {
      return "push-test";
    }
  }
}
