package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.AccountContext;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One session's undelivered answers. Each is kept until the server closes its ask. */
final class SessionAnswers {
  private final AccountContext account;
  private final FollowedSession session;
  private final SessionSocket socket;
  private final Map<String, String> owed = new LinkedHashMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> sent = new HashSet<>();
  private final Set<String> askedAgain = new HashSet<>();

  SessionAnswers(AccountContext account, FollowedSession session, SessionSocket socket) {
    this.account = account;
    this.session = session;
    this.socket = socket;
  }

  boolean isWaiting() {
    return !owed.isEmpty();
  }

  boolean owes(String askId) {
    return owed.containsKey(askId);
  }

  boolean has(String askId) {
    return seen.contains(askId);
  }

  void add(Answer answer) {
    if (seen.add(answer.askId())) {
      owed.put(answer.askId(), answer.body());
      account.recordNow(session.stream(), answer.toEntry());
    }
  }

  /** Sends those that have not gone out on this socket. */
  void send() {
    owed.forEach(
        (askId, body) -> {
          if (sent.add(askId)) {
            askedAgain.remove(askId);
            socket.send(body);
            session.requestSnapshot(phase -> confirm(askId, body, phase));
          }
        });
  }

  void receive(String type, Json data) {
    switch (type) {
      case "ask_user_questions", "tool_approval_request" ->
          askedAgain.add(data.string("requestId"));
      case "ask_user_questions_cancelled", "tool_approval_resolved" ->
          done(data.string("requestId"));
      default -> {}
    }
  }

  /** Has them sent again, because the socket that carried them may have lost them. */
  void markUnsent() {
    sent.clear();
  }

  /** Drops them all, because the session is gone. */
  void dropAll() {
    new ArrayList<>(owed.keySet()).forEach(this::done);
  }

  private void confirm(String askId, String body, String phase) {
    boolean approval = "tool_approval".equals(Json.parse(body).string("type"));
    if (socket.idempotent || (approval && !"WAITING_APPROVAL".equals(phase))) {
      done(askId);
    } else if (owed.containsKey(askId)) {
      // Mao's snapshot may have overtaken the answer. An open ask is repeated before the next one.
      session.requestSnapshot(
          later -> {
            if (!askedAgain.contains(askId)) {
              done(askId);
            }
          });
    }
  }

  private void done(String askId) {
    if (owed.remove(askId) != null) {
      account.record(session.stream(), Json.of("kind", "answer_done", "askId", askId));
    }
  }
}
