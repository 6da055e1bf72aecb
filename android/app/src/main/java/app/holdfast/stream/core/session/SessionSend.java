package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Attachment;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.HostRequest.Delivery;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.notify.RunSummary;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import okhttp3.RequestBody;

/**
 * One message of the session protocol.
 *
 * <pre>
 * UNSENT --> IN_FLIGHT --> ACCEPTED --> finished
 *   ^           | socket lost, or a run with no acknowledgement
 *   +------- IN_DOUBT --> ACCEPTED, or unconfirmed until the user says
 * </pre>
 */
public final class SessionSend extends HeldRequest {
  /** How long a frame may go unacknowledged before its socket is given up. */
  private static final long ACK_MS = 20_000;

  /** Mao closes the socket on a larger frame. */
  private static final int MAO_FRAME_BYTES = 1 << 20;

  private final Long requestedSessionId;

  private final SessionLink sessions;
  private final SessionSocket socket;
  private final Loop.Timer ack;
  private final MaoImages images;
  private Delivery delivery;
  private Long afterMessageId;
  private FollowedSession session;

  /** Whether the server may have had it before, so that sending it may be a repeat. */
  private boolean wasInDoubt;

  private boolean cancelSent;
  private boolean displaced;

  /** The ids of the messages that frames have shown to be someone else's. */
  private final Set<Long> others = new HashSet<>();

  public SessionSend(RequestKeeper account, HostRequest.Session request, SessionLink sessions) {
    super(account, request.base(), false);
    requestedSessionId = request.sessionId();
    this.sessions = sessions;
    socket = sessions.socket;
    ack = account.environment().loop.timer();
    images = new MaoImages(account.endpoint());
    delivery = request.delivery();
    afterMessageId = request.afterMessageId();
  }

  /** Whether it keeps this session tracked. */
  boolean tracks(FollowedSession other) {
    return session == other && !isWaitingForUser();
  }

  /** Whether Mao has begun a run under its id without saving it, as it does for a queued text. */
  boolean isDisplaced() {
    return displaced && !isAccepted();
  }

  @Override
  protected boolean isBlocking() {
    return true;
  }

  @Override
  public boolean isAccepted() {
    return delivery == Delivery.ACCEPTED;
  }

  @Override
  protected RunSummary summary() {
    return session == null ? new RunSummary() : session.notifier.summary;
  }

  @Override
  protected Press stopButton() {
    return SessionButtons.stopMessage(subject(), id, isAccepted() ? session : null);
  }

  @Override
  public Json state() {
    Json own = super.state();
    boolean onSocket = Arrays.asList("live", "connecting").contains(own.string("kind"));
    return onSocket && !socket.isOpen() ? Json.of("kind", socket.link()) : own;
  }

  @Override
  public void answer(Answer answer) {
    if (session != null) {
      session.answer(answer);
    }
  }

  /** Sends an unconfirmed message again, because the user says that it did not arrive. */
  public void resend() {
    if (is("unconfirmed")) {
      delivery = Delivery.UNSENT;
      restart();
    }
  }

  @Override
  public void advance() {
    // The message was never sent, so the server need not confirm the Stop.
    if (stopped && delivery == Delivery.UNSENT) {
      endCancelled();
    } else {
      super.advance();
    }
  }

  @Override
  public void close() {
    super.close();
    ack.clear();
  }

  void onSocketClosed(boolean tooLarge) {
    cancelSent = false;
    if (delivery == Delivery.IN_FLIGHT) {
      forgetStart();
      setDelivery(Delivery.IN_DOUBT);
      if (tooLarge) {
        rejected(Failure.Rejected.tooLarge());
      }
    }
  }

  /** Takes a frame of any session, before that session handles it. */
  void receive(FollowedSession from, String type, Json data) {
    if (from != session || isAccepted()) {
      return;
    }
    if (type.equals("user_message_saved") && id.equals(data.string("tempEventId"))) {
      // Mao's refusals go to every device, so one that came before may have been another's.
      accept(data.number("messageId"));
      if (isWaitingForUser()) {
        restart();
      }
    } else if (type.equals("user_message_saved") || type.equals("queue_message_consumed")) {
      others.add(data.number("messageId"));
    } else if (delivery == Delivery.IN_FLIGHT) {
      receiveInFlight(type, data);
    }
  }

  private void receiveInFlight(String type, Json data) {
    if (type.equals("error") && id.equals(data.string("executionId", id))) {
      session.run = SessionRun.of(SessionRun.Kind.IDLE, null);
      setDelivery(Delivery.UNSENT);
      String error = data.string("message", "");
      switch (data.string("code", "")) {
        case "cancelled" -> endCancelled();
        case "unknown_session" -> sessionGone(error);
        default -> handleFailure(new Failure.Refused(0, error, data.string("trace_id")));
      }
    } else if (type.equals("session_already_running")) {
      if (session.run.isStarting()) {
        session.run = SessionRun.of(SessionRun.Kind.IDLE, null);
      }
      setDelivery(Delivery.UNSENT);
    } else if (id.equals(data.string("executionId"))) {
      if (socket.idempotent) {
        accept(null);
      } else if (type.equals("session_status")) {
        displaced = true;
        setDelivery(Delivery.IN_DOUBT);
      }
    }
  }

  @Override
  public void rejected(Failure.Rejected failure) {
    // Attaching again makes the app fetch the session, and so learn that it is gone.
    if (Endpoint.SESSION_GONE.equals(failure.code()) && session != null && session.gone == null) {
      session.detach();
    }
    super.rejected(failure);
  }

  @Override
  protected void sendFile(Attachment file, RequestBody body, Attempt attempt, Runnable then) {
    if (socket.idempotent) {
      super.sendFile(file, body, attempt, then);
    } else {
      images.upload(file, body, attempt, then);
    }
  }

  @Override
  protected void step() {
    Long sessionId =
        requestedSessionId == null
            ? sessions.created.get(request.conversationId())
            : requestedSessionId;
    if (delivery == Delivery.UNSENT && isQueued()) {
      setState("queued");
    } else if (sessionId == null) {
      createSession(attempt());
    } else {
      session = sessions.follow(sessionId);
      session.notifier.name(request.conversationId(), request.title());
      stepInSession();
    }
  }

  private void stepInSession() {
    if (session.gone != null) {
      sessionGone(session.gone);
    } else if (!session.upToDate) {
      setState(isAccepted() ? "live" : "connecting");
    } else if (delivery == Delivery.ACCEPTED) {
      watch();
    } else if (delivery == Delivery.IN_DOUBT) {
      resolveDoubt();
    } else if (delivery == Delivery.UNSENT && !upload()) {
      setState(session.isFree() ? "connecting" : "queued");
      if (session.isFree()) {
        prepare(attempt());
      }
    }
  }

  private void createSession(Attempt attempt) {
    sessions.create(
        request,
        attempt,
        sessionId -> {
          account.recordNow(id, Json.of("kind", "session_created", "sessionId", sessionId));
          resetBackOff();
          attempt.done();
        });
  }

  private void prepare(Attempt attempt) {
    Json data = Json.of("content", request.text(), "eventId", id);
    if (socket.idempotent) {
      data.put("attachments", attachmentIds());
    } else if (!request.attachments().isEmpty()) {
      data.put("images", images.urlsOf(request.attachments()));
    }
    String frame =
        Json.of("type", "send_message", "sessionId", session.id, "data", data).toString();
    if (socket.idempotent) {
      send(frame, 0, attempt);
    } else if (frame.getBytes(StandardCharsets.UTF_8).length > MAO_FRAME_BYTES) {
      attempt.fail(Failure.Rejected.tooLarge());
    } else {
      fetchMessages(1, attempt, page -> send(frame, HistoryCheck.newestId(page), attempt));
    }
  }

  private void send(String frame, long newestId, Attempt attempt) {
    if (delivery != Delivery.UNSENT) {
      attempt.done();
      return;
    }
    afterMessageId = newestId;
    account.record(
        id, Json.of("kind", "sending", "sessionId", session.id, "afterMessageId", newestId));
    account
        .journal()
        .whenDurable(
            () -> {
              if (!attempt.isOver()
                  && session.upToDate
                  && session.isFree()
                  && delivery == Delivery.UNSENT) {
                displaced = false;
                delivery = Delivery.IN_FLIGHT;
                session.run = SessionRun.of(SessionRun.Kind.STARTING, id);
                ack.set(ACK_MS, socket::fail);
                socket.send(frame);
              }
              attempt.done();
            });
  }

  private void resolveDoubt() {
    if (!socket.idempotent) {
      consultHistory(attempt());
      return;
    } else if (id.equals(session.run.executionId())) {
      accept(null);
    } else if (stopped && !cancelSent) {
      // The frame may yet arrive, so have the server remember that it is cancelled.
      cancelSent = true;
      session.cancel(id);
      session.requestSnapshot();
    } else {
      setDelivery(Delivery.UNSENT);
    }
    account.advance();
  }

  private void consultHistory(Attempt attempt) {
    boolean underItsId = displaced || id.equals(session.run.executionId());
    fetchMessages(
        50,
        attempt,
        page -> {
          if (delivery == Delivery.IN_DOUBT) {
            decide(
                HistoryCheck.checkHistory(page, request.text(), afterMessageId, others),
                underItsId);
          }
          attempt.done();
        });
  }

  private void decide(HistoryCheck check, boolean underItsId) {
    if (check.messageId() != null) {
      accept(check.messageId());
    } else if (stopped && underItsId && !check.absent()) {
      // The run may well be this message's, so the Stop must reach it.
      accept(null);
    } else if (stopped || (check.absent() && (underItsId || session.run.isIdle()))) {
      displaced = underItsId;
      setDelivery(Delivery.UNSENT);
    } else {
      setState("unconfirmed");
    }
  }

  private void sessionGone(String error) {
    rejected(new Failure.Rejected(Endpoint.SESSION_GONE, error, null));
  }

  private void watch() {
    SessionRun run = session.run;
    boolean ours = run.mayBe(id);
    if (ours && !run.isIdle()) {
      if (stopped) {
        session.stop(id);
      }
      setState("live");
      return;
    }
    // If another run has followed ours, the history will tell how ours ended.
    String outcome = !ours ? "completed" : run.outcome() == null ? "failed" : run.outcome();
    session.notifier.ended(id, outcome);
    String error = ours ? run.error() : null;
    end(Json.of("kind", "finished", "outcome", outcome, "error", error), null, "");
  }

  private void fetchMessages(int rounds, Attempt attempt, Consumer<Json> then) {
    account
        .endpoint()
        .api("sessions/" + session.id + "/messages?roundLimit=" + rounds, null, attempt, then);
  }

  private void accept(Long messageId) {
    // The server may have acknowledged a repeat whose run is long over.
    if (delivery == Delivery.IN_FLIGHT && wasInDoubt && socket.idempotent) {
      forgetStart();
    }
    setDelivery(Delivery.ACCEPTED);
    account.record(id, Json.of("kind", "accepted", "messageId", messageId));
  }

  private void setDelivery(Delivery next) {
    wasInDoubt |= delivery == Delivery.IN_DOUBT;
    delivery = next;
    ack.clear();
  }

  private void forgetStart() {
    if (session.run.isStarting()) {
      session.run = SessionRun.of(SessionRun.Kind.IDLE, null);
      session.requestSnapshot();
    }
  }
}
