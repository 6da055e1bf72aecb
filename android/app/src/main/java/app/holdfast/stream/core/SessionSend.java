package app.holdfast.stream.core;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * One message of the session protocol.
 *
 * <pre>
 * UNSENT --> IN_FLIGHT --> ACCEPTED --> finished
 *   ^           | socket lost
 *   +------- IN_DOUBT --> ACCEPTED, or unconfirmed until the user says
 * </pre>
 */
final class SessionSend extends HeldRequest {
  /** How long a frame may go unacknowledged before its socket is given up. */
  private static final long ACK_MS = 20_000;

  /** Mao closes the socket on a larger frame. */
  private static final int MAO_FRAME_BYTES = 1 << 20;

  private enum Delivery {
    UNSENT,
    IN_FLIGHT,
    IN_DOUBT,
    ACCEPTED
  }

  private final SessionSocket socket;
  private final Loop.Timer ack;
  private Delivery delivery;
  private Long afterMessageId;
  private FollowedSession session;

  /** Whether it was ever in doubt, so that sending it may be a repeat. */
  private boolean doubted;

  private boolean tombstoned;

  SessionSend(Account account, Json request) {
    super(account, request);
    socket = account.sessions.socket;
    ack = account.environment.loop.timer();
    delivery = Delivery.valueOf(request.required("delivery").toUpperCase(Locale.ROOT));
    afterMessageId = request.number("afterMessageId");
  }

  /** Whether it keeps this session tracked. */
  boolean tracks(FollowedSession other) {
    return session == other && !isParked();
  }

  @Override
  boolean isBlocking() {
    return true;
  }

  @Override
  boolean isAccepted() {
    return delivery == Delivery.ACCEPTED;
  }

  @Override
  Gist gist() {
    return session == null ? new Gist() : session.news.gist;
  }

  @Override
  Json state() {
    Json own = super.state();
    boolean onSocket = Arrays.asList("live", "connecting").contains(own.string("kind"));
    return onSocket && !socket.isOpen() ? Json.of("kind", socket.link()) : own;
  }

  @Override
  void answer(String askId, String body) {
    if (session != null) {
      session.answer(askId, body);
    }
  }

  /** The user's word that an unconfirmed message did not arrive. */
  void resend() {
    if (is("unconfirmed")) {
      delivery = Delivery.UNSENT;
      restart();
    }
  }

  @Override
  void advance() {
    // Nothing has left, so no server need agree.
    if (stopped && delivery == Delivery.UNSENT) {
      endCancelled();
    } else {
      super.advance();
    }
  }

  @Override
  void close() {
    super.close();
    ack.clear();
  }

  void onSocketClosed(boolean tooLarge) {
    tombstoned = false;
    if (delivery == Delivery.IN_FLIGHT) {
      forgetStart();
      settle(Delivery.IN_DOUBT);
      if (tooLarge) {
        rejected(Verdict.Rejected.tooLarge());
      }
    }
  }

  /** A frame of any session, before that session has seen it. */
  void receive(FollowedSession from, String type, Json data) {
    if (from != session || delivery != Delivery.IN_FLIGHT) {
      return;
    }
    if (type.equals("user_message_saved") && id.equals(data.string("tempEventId"))) {
      accept(data.number("messageId"));
    } else if (type.equals("error") && id.equals(data.string("executionId", id))) {
      session.run = SessionRun.of(SessionRun.Kind.IDLE, null);
      settle(Delivery.UNSENT);
      if ("cancelled".equals(data.string("code"))) {
        endCancelled();
      } else {
        setBack(new Verdict.Refused(0, data.string("message", ""), data.string("trace_id")));
      }
    } else if (id.equals(data.string("executionId"))) {
      accept(null);
    } else if (type.equals("session_already_running")) {
      settle(Delivery.UNSENT);
    }
  }

  @Override
  void step() {
    Long sessionId =
        request.has("sessionId")
            ? request.number("sessionId")
            : account.sessions.created.get(conversationId);
    if (delivery == Delivery.UNSENT && isBehind()) {
      show("queued");
    } else if (sessionId == null) {
      createSession(attempt());
    } else {
      session = account.sessions.follow(sessionId);
      session.news.name(request);
      if (delivery != Delivery.UNSENT || !upload()) {
        stepInSession();
      }
    }
  }

  private void stepInSession() {
    if (!session.fresh) {
      show(isAccepted() ? "live" : "connecting");
    } else if (delivery == Delivery.ACCEPTED) {
      watch();
    } else if (delivery == Delivery.IN_DOUBT) {
      resolveDoubt();
    } else if (delivery == Delivery.UNSENT) {
      show(session.run.isIdle() ? "connecting" : "queued");
      if (session.run.isIdle()) {
        prepare(attempt());
      }
    }
  }

  private void createSession(Attempt attempt) {
    Object agentId =
        request.number("agent") == null ? request.string("agent") : request.number("agent");
    // A server that has the task protocol too makes one session for each conversation id.
    String key = account.endpoint.config.flag("canCancel") ? conversationId : null;
    Json body =
        Json.of(
            "conversationId",
            key,
            "title",
            request.string("title"),
            "agentId",
            agentId,
            "workspace",
            request.string("folder"),
            "agentSession",
            request.string("agentSession"));
    account.endpoint.api(
        "sessions",
        body,
        attempt,
        created -> {
          Long sessionId = created.number("id");
          if (sessionId == null) {
            attempt.fail(new Verdict.Transport(null));
            return;
          }
          account.sessions.created.put(conversationId, sessionId);
          account.recordNow(id, Json.of("kind", "session_created", "sessionId", sessionId));
          progressed();
          attempt.done();
        });
  }

  private void prepare(Attempt attempt) {
    Json data =
        Json.of("content", request.required("text"), "eventId", id, "attachments", attachmentIds());
    String frame =
        Json.of("type", "send_message", "sessionId", session.id, "data", data).toString();
    if (socket.idempotent) {
      send(frame, 0, attempt);
    } else if (frame.getBytes(StandardCharsets.UTF_8).length > MAO_FRAME_BYTES) {
      attempt.fail(Verdict.Rejected.tooLarge());
    } else {
      fetchMessages(
          1,
          attempt,
          page ->
              send(
                  frame,
                  page.objects("messages").stream()
                      .mapToLong(each -> each.number("id", 0))
                      .max()
                      .orElse(0),
                  attempt));
    }
  }

  private void send(String frame, long newestId, Attempt attempt) {
    afterMessageId = newestId;
    account.record(
        id, Json.of("kind", "sending", "sessionId", session.id, "afterMessageId", newestId));
    account.journal.whenDurable(
        () -> {
          if (!attempt.isOver() && session.fresh && session.run.isIdle()) {
            delivery = Delivery.IN_FLIGHT;
            session.run = SessionRun.of(SessionRun.Kind.STARTING, id);
            ack.set(ACK_MS, socket::fail);
            socket.send(frame);
          }
          attempt.done();
        });
  }

  private void resolveDoubt() {
    if (id.equals(session.run.executionId())) {
      accept(null);
    } else if (!socket.idempotent) {
      Attempt attempt = attempt();
      fetchMessages(
          50,
          attempt,
          page -> {
            checkHistory(page);
            attempt.done();
          });
      return;
    } else if (stopped && !tombstoned) {
      // The frame may yet arrive, so have the server remember that it is cancelled.
      tombstoned = true;
      session.cancel(id);
      session.look();
    } else {
      settle(Delivery.UNSENT);
    }
    account.advance();
  }

  private void checkHistory(Json page) {
    long after = afterMessageId == null ? 0 : afterMessageId;
    String text = request.required("text").trim();
    List<Json> messages = page.objects("messages");
    Json same =
        messages.stream()
            .filter(
                each ->
                    "USER".equals(each.string("role"))
                        && each.number("id", 0) > after
                        && each.string("content", "").trim().equals(text))
            .findFirst()
            .orElse(null);
    boolean complete =
        !page.flag("hasMore") || messages.stream().anyMatch(each -> each.number("id", 0) <= after);
    // An empty session with no `sending` may stand in for one that the journal has lost.
    boolean sameSession = afterMessageId != null || !messages.isEmpty();
    if (same != null && afterMessageId != null) {
      accept(same.number("id"));
    } else if (stopped || (same == null && complete && sameSession && session.run.isIdle())) {
      settle(Delivery.UNSENT);
    } else {
      show("unconfirmed");
    }
  }

  private void watch() {
    SessionRun run = session.run;
    boolean ours = run.mayBe(id);
    if (ours && !run.isIdle()) {
      if (stopped) {
        session.stop(id);
      }
      show("live");
      return;
    }
    // If another run has followed ours, the history will tell how ours ended.
    String outcome = !ours ? "completed" : run.outcome() == null ? "failed" : run.outcome();
    session.news.ended(id, outcome);
    end(
        Json.of("kind", "finished", "outcome", outcome, "error", ours ? run.error() : null),
        null,
        "");
  }

  private void fetchMessages(int rounds, Attempt attempt, Consumer<Json> then) {
    account.endpoint.api(
        "sessions/" + session.id + "/messages?roundLimit=" + rounds, null, attempt, then);
  }

  private void accept(Long messageId) {
    // The server may have acknowledged a repeat whose run is long over.
    if (delivery == Delivery.IN_FLIGHT && doubted) {
      forgetStart();
    }
    settle(Delivery.ACCEPTED);
    account.record(id, Json.of("kind", "accepted", "messageId", messageId));
  }

  private void settle(Delivery next) {
    doubted |= delivery == Delivery.IN_DOUBT;
    delivery = next;
    ack.clear();
  }

  private void forgetStart() {
    if (session.run.kind() == SessionRun.Kind.STARTING) {
      session.run = SessionRun.of(SessionRun.Kind.IDLE, null);
      session.look();
    }
  }
}
