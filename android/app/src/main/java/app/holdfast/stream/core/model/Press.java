package app.holdfast.stream.core.model;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * Something that the user has asked for on a notification. It holds all that is needed to deliver
 * it, because the process that made the button may be dead when it is pressed.
 */
public sealed interface Press {
  Subject subject();

  /** The journal stream that it belongs to. */
  String stream();

  /** The same for two presses of which only the first counts. */
  String key();

  /** What the user chose or typed. Empty for a Stop, and for a button in the app's own words. */
  String words();

  /** This press, with the text that was typed into its button. */
  Press withText(String text);

  Json toJson();

  default String serverId() {
    return subject().target().serverId();
  }

  default boolean isStop() {
    return this instanceof Control control && control.action().answer() == null;
  }

  static Press from(Json json) {
    Subject subject = new Subject(Target.from(json), json.string("title", ""));
    if (json.required("kind").equals("message")) {
      return new FollowUp(subject, json.object("request"));
    }
    UserAction action = UserAction.fromEntry(json.required("serverId"), json);
    return new Control(subject, action, json.string("words", ""), json.object("outline"));
  }

  /**
   * A Stop or an answer.
   *
   * @param outline what a process that does not hold the request needs to know of it; may be empty
   */
  record Control(Subject subject, UserAction action, String words, Json outline) implements Press {
    @Override
    public String stream() {
      return action.stream();
    }

    @Override
    public String key() {
      return isStop()
          ? "stop " + stream() + " " + action.executionId()
          : "answer " + stream() + " " + action.answer().askId();
    }

    @Override
    public Press withText(String text) {
      Answer answer = action.answer().withText(text);
      return new Control(
          subject, new UserAction(serverId(), stream(), null, answer), text, outline);
    }

    @Override
    public Json toJson() {
      return withSubject(action.toEntry().put("words", words).put("outline", outline), subject);
    }
  }

  /** A new message. {@code request} is the plugin's {@code HostRequest}. */
  record FollowUp(Subject subject, Json request) implements Press {
    /**
     * The button that follows up the run {@code runId}. {@code request} names the protocol and the
     * conversation.
     */
    public static FollowUp to(String runId, Subject subject, Json request) {
      request.put("serverId", subject.target().serverId()).put("title", subject.title());
      return new FollowUp(subject, request.put("requestId", runId).put("text", ""));
    }

    @Override
    public String stream() {
      return request.required("requestId");
    }

    @Override
    public String key() {
      return "message " + stream();
    }

    @Override
    public String words() {
      return request.required("text");
    }

    /** The id is made from the button and the text, so a press that arrives twice runs once. */
    @Override
    public Press withText(String text) {
      UUID id = UUID.nameUUIDFromBytes((stream() + " " + text).getBytes(StandardCharsets.UTF_8));
      return new FollowUp(
          subject, request.copy().put("requestId", id.toString()).put("text", text));
    }

    public Json toEntry() {
      return Json.of("kind", "message", "stream", stream(), "request", request);
    }

    @Override
    public Json toJson() {
      return withSubject(toEntry(), subject);
    }
  }

  private static Json withSubject(Json entry, Subject subject) {
    Target target = subject.target();
    return entry
        .put("serverId", target.serverId())
        .put("conversationId", target.conversationId())
        .put("sessionId", target.sessionId())
        .put("title", subject.title());
  }
}
