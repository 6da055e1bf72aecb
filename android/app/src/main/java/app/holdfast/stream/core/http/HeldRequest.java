package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Attachment;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.ServiceNotification;
import app.holdfast.stream.core.model.Subject;
import app.holdfast.stream.core.model.Target;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.RunSummary;
import app.holdfast.stream.core.notify.ServiceJob;
import java.io.File;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import okhttp3.Request;
import okhttp3.RequestBody;

/**
 * A message that the host holds, in either protocol. What a refusal does depends on its state:
 *
 * <pre>
 * stopped                    it is tried again, as after a transport error
 * not accepted               it waits for the user, and the journal keeps that through a restart
 * accepted, a bare status    it is shown, and tried again slowly
 * accepted, by the server    it waits for the user
 * </pre>
 */
public abstract class HeldRequest extends RetryingOperation<RequestKeeper> {
  public final String id;

  public final HostRequest.Base request;
  protected final long startedAt;
  protected boolean stopped;

  /** The attachments that no server has yet. */
  private final List<Attachment> uploads;

  private int uploaded;
  private Subject subject;

  /** With {@code knownToServer}, a refusal from before that was known no longer counts. */
  protected HeldRequest(RequestKeeper account, HostRequest.Base request, boolean knownToServer) {
    super(account, knownToServer ? null : refusalOf(request));
    this.request = request;
    id = request.requestId();
    stopped = request.stopped();
    startedAt =
        request.createdAt() == null ? account.environment().loop.clock.wall() : request.createdAt();
    nameAfter(request.conversationId(), request.title());
    uploads =
        request.attachments().stream()
            .filter(file -> file.url() == null)
            .collect(Collectors.toList());
  }

  /** Whether the server is known to have it. */
  public abstract boolean isAccepted();

  /** Whether the later messages of its conversation must wait for it. */
  protected abstract boolean isBlocking();

  /** What it has shown of itself so far. */
  protected abstract RunSummary summary();

  /** Delivers an answer to one of its asks. */
  public abstract void answer(Answer answer);

  /** The button that stops it. */
  protected abstract Press stopButton();

  /** How far a Stop or an answer for it has got. */
  public Notice.Delivery deliveryOf(UserAction action) {
    return isClosed() ? Notice.Delivery.DELIVERED : Notice.Delivery.WAITING;
  }

  /** How far the message itself has got. */
  public final Notice.Delivery delivery() {
    if (isAccepted()) {
      return Notice.Delivery.DELIVERED;
    }
    return isClosed() || isWaitingForUser() ? Notice.Delivery.REFUSED : Notice.Delivery.WAITING;
  }

  public final void stop() {
    if (!stopped) {
      stopped = true;
      account.recordNow(id, Json.of("kind", "stop"));
      restart();
    }
  }

  /** Whether it is still to run, and the server may not have it. */
  public final boolean isUnsent() {
    return !isAccepted() && !stopped;
  }

  public final Subject subject() {
    return subject;
  }

  /** Has its notifications show this title, and open this conversation. */
  protected final void nameAfter(String conversationId, String title) {
    subject = new Subject(new Target(account.id(), conversationId, null), title);
  }

  /** Whether its work stands still until the user answers. */
  protected boolean isAsking() {
    return summary().isAsking();
  }

  /** Tells the user how it has ended. */
  protected void announce(Notice.Outcome outcome, String preview) {
    account.notifier().result(subject(), id, outcome, preview, null, null);
  }

  public final ServiceJob work() {
    String kind = state().string("kind", "");
    ServiceNotification.Status status =
        ServiceJob.statusOf(stopped, isAsking(), kind, isAccepted());
    boolean live = kind.equals("live") && !stopped;
    return new ServiceJob(subject(), status, summary().progress(startedAt), live, stopButton());
  }

  @Override
  final void setState(Json next) {
    super.setState(next);
    if (isWaitingForUser()) {
      account.notifier().askToOpenApp(subject().target(), Notice.Reason.NEEDS_ATTENTION);
    }
  }

  @Override
  protected final boolean mustGetThrough() {
    return stopped;
  }

  @Override
  final void refused(Failure.Refused failure) {
    if (!isAccepted()) {
      account.recordNow(id, failure.toJson());
    }
    if (isAccepted() && failure.code() == null) {
      retrySlowly(failure);
    } else {
      super.refused(failure);
    }
  }

  @Override
  public void rejected(Failure.Rejected failure) {
    Json record = Json.of("kind", "rejected", "code", failure.code(), "error", failure.error());
    end(record.put("traceId", failure.traceId()), Notice.Outcome.FAILED, failure.error());
  }

  /** Whether an earlier message of its conversation holds it back. */
  protected final boolean isQueued() {
    for (HeldRequest other : account.requests().values()) {
      if (other == this) {
        break;
      } else if (isInConversationOf(other) && other.isBlocking()) {
        return true;
      }
    }
    return false;
  }

  protected final boolean isInConversationOf(HeldRequest other) {
    return other.request.conversationId().equals(request.conversationId());
  }

  /** Ends it as stopped before the server had started on it. */
  protected final void endCancelled() {
    end(Json.of("kind", "finished", "outcome", "cancelled"), Notice.Outcome.STOPPED, "");
  }

  /** Journals how it ended, tells the user unless {@code outcome} is null, and lets go of it. */
  protected final void end(Json record, Notice.Outcome outcome, String preview) {
    account.recordNow(id, record);
    account.release(this);
    if (outcome != null) {
      announce(outcome, preview);
    }
  }

  /** The ids of its attachments, or null if it has none. */
  protected final List<String> attachmentIds() {
    List<String> ids =
        request.attachments().stream().map(Attachment::id).collect(Collectors.toList());
    return ids.isEmpty() ? null : ids;
  }

  /** Starts the next upload, if one is left. */
  protected final boolean upload() {
    if (uploaded == uploads.size()) {
      return false;
    }
    Attachment next = uploads.get(uploaded);
    File file = account.environment().attachments.fileOf(next.id());
    Attempt attempt = attempt();
    if (!file.isFile()) {
      attempt.fail(new Failure.Refused(0, next.name() + " is gone", null));
      return true;
    }
    long before = bytesOf(uploaded);
    LongConsumer progress =
        sent -> account.environment().loop.post(() -> onUploadProgress(attempt, before + sent));
    sendFile(
        next,
        Bodies.file(file, next.type(), progress),
        attempt,
        () -> {
          uploaded++;
          resetBackOff();
          attempt.done();
        });
    return true;
  }

  /** Gives the server one file. */
  protected void sendFile(Attachment file, RequestBody body, Attempt attempt, Runnable then) {
    Request.Builder put = account.endpoint().to("attachments/" + file.id()).put(body);
    put.url(put.build().url().newBuilder().addQueryParameter("name", file.name()).build());
    account.endpoint().expect(put, attempt, stored -> then.run());
  }

  private void onUploadProgress(Attempt attempt, long sentBytes) {
    if (!attempt.isOver()) {
      account.environment().contact();
      account.environment().wakeLock.holdToWork();
      long totalBytes = bytesOf(uploads.size());
      setState(Json.of("kind", "uploading", "sentBytes", sentBytes, "totalBytes", totalBytes));
    }
  }

  private static Failure.Refused refusalOf(HostRequest.Base request) {
    HostRequest.Refusal refusal = request.refusal();
    return refusal == null || request.stopped()
        ? null
        : new Failure.Refused(refusal.status(), refusal.error(), refusal.traceId());
  }

  private long bytesOf(int count) {
    return uploads.stream().limit(count).mapToLong(Attachment::size).sum();
  }
}
