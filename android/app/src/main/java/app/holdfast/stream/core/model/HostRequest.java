package app.holdfast.stream.core.model;

import java.util.List;
import java.util.Locale;

/** A message that the app hands to the host. {@code definitions.ts} describes each field. */
public sealed interface HostRequest {
  Base base();

  static HostRequest from(Json json) {
    return json.required("protocol").equals("task") ? Task.from(json) : Session.from(json);
  }

  /**
   * What both protocols share. The time, the agent, its folder, its session and the refusal may be
   * null.
   */
  record Base(
      String serverId,
      String requestId,
      String conversationId,
      String title,
      String text,
      Long createdAt,
      String agent,
      String folder,
      String agentSession,
      List<Attachment> attachments,
      boolean stopped,
      Refusal refusal) {
    static Base from(Json json) {
      return new Base(
          json.required("serverId"),
          json.required("requestId"),
          json.required("conversationId"),
          json.string("title", ""),
          json.required("text"),
          json.number("createdAt"),
          json.string("agent"),
          json.string("folder"),
          json.string("agentSession"),
          json.list("attachments", Attachment::from),
          json.flag("stopped") || json.flag("descendants"),
          json.has("refusal") ? Refusal.from(json.object("refusal")) : null);
    }
  }

  record Refusal(int status, String error, String traceId) {
    static Refusal from(Json json) {
      return new Refusal(
          (int) json.number("status", 0), json.string("error"), json.string("traceId"));
    }
  }

  /** {@code taskId}, {@code cursor} and {@code after} may be null. */
  record Task(
      Base base,
      String taskId,
      String cursor,
      boolean accepted,
      List<Answer> answers,
      List<String> withdrawFirst,
      String remoteConversationId,
      String after,
      String extraFields,
      boolean subagent,
      boolean descendants)
      implements HostRequest {
    public static Task from(Json json) {
      return new Task(
          Base.from(json),
          json.string("taskId"),
          json.string("cursor"),
          json.flag("accepted"),
          json.list("answers", Answer::from),
          json.strings("withdrawFirst"),
          json.string("remoteConversationId", json.required("conversationId")),
          json.string("after"),
          json.string("extraFields", "{}"),
          json.flag("subagent"),
          json.flag("descendants"));
    }
  }

  /** {@code sessionId} and {@code afterMessageId} may be null. */
  record Session(Base base, Long sessionId, Delivery delivery, Long afterMessageId)
      implements HostRequest {
    static Session from(Json json) {
      Delivery delivery = Delivery.valueOf(json.required("delivery").toUpperCase(Locale.ROOT));
      return new Session(
          Base.from(json), json.number("sessionId"), delivery, json.number("afterMessageId"));
    }
  }

  /** How far a session's message has got. */
  enum Delivery {
    UNSENT,
    IN_FLIGHT,
    IN_DOUBT,
    ACCEPTED
  }
}
