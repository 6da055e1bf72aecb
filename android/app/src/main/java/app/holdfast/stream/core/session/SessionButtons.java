package app.holdfast.stream.core.session;

import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.journal.JournalLine;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.UserAction;

/** Makes the buttons of a session's notifications, and reads them back in a later process. */
public final class SessionButtons {
  private SessionButtons() {}

  /** Stops a session's run. {@code executionId} may be null. */
  static Press stopRun(Subject subject, String stream, String executionId) {
    UserAction stop = new UserAction(subject.target().serverId(), stream, executionId, null);
    return new Press.Control(subject, stop, "", Json.of());
  }

  /** Stops a message. {@code acceptedIn} is the session that is known to have it, or null. */
  static Press stopMessage(Subject subject, String requestId, FollowedSession acceptedIn) {
    UserAction stop = new UserAction(subject.target().serverId(), requestId, null, null);
    Json outline = Json.of("sessionStream", acceptedIn == null ? null : acceptedIn.stream());
    return new Press.Control(subject, stop, "", outline);
  }

  /** What stops the run of a message that is not held. Null if no session is known to have it. */
  public static UserAction runStopOf(Press.Control press) {
    String stream = press.outline().string("sessionStream");
    return stream == null ? null : new UserAction(press.serverId(), stream, press.stream(), null);
  }

  /** Null for a session that the app has no conversation for. */
  static Press followUp(Subject subject, String runId) {
    Target target = subject.target();
    Json request =
        Json.of("protocol", "session", "delivery", "unsent", "sessionId", target.sessionId())
            .put("conversationId", target.conversationId());
    return target.conversationId() == null ? null : Press.FollowUp.to(runId, subject, request);
  }

  /**
   * A follow-up as far as the journal shows it to have got, since sending it again may be unsafe.
   */
  public static HostRequest resumed(Press.FollowUp press, Journal journal) {
    Json request =
        press.request().copy().put("delivery", journal.isDamaged() ? "in_doubt" : "unsent");
    for (JournalLine line : journal.linesOf(press.stream())) {
      if (line.kind().equals("sending")) {
        request.put("delivery", "in_doubt");
        request.put("afterMessageId", Json.parse(line.json()).number("afterMessageId"));
      } else if (line.kind().equals("accepted")) {
        request.put("delivery", "accepted");
      }
    }
    return HostRequest.from(request);
  }
}
