package app.holdfast.stream.core;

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
abstract class HeldRequest extends RetryingOperation<RequestKeeper> {
  final String id;

  /** The plugin's {@code HostRequest}. */
  final Json request;

  final String conversationId;
  final List<Json> attachments;
  boolean stopped;

  /** The attachments that no server has yet. */
  private final List<Json> uploads;

  private int uploaded;

  HeldRequest(RequestKeeper account, Json request) {
    super(account, refusalOf(request));
    id = request.required("requestId");
    stopped = request.flag("stopped");
    this.request = request;
    conversationId = request.required("conversationId");
    attachments = request.objects("attachments");
    uploads = attachments.stream().filter(file -> !file.has("url")).collect(Collectors.toList());
  }

  /** Whether the server is known to have it. */
  abstract boolean isAccepted();

  /** Whether the later messages of its conversation must wait for it. */
  abstract boolean isBlocking();

  /** What it has shown of itself so far. */
  abstract RunSummary summary();

  /** Delivers an answer to one of its asks. */
  abstract void answer(String askId, String body);

  final void stop() {
    if (!stopped) {
      stopped = true;
      account.recordNow(id, Json.of("kind", "stop"));
      restart();
    }
  }

  final Subject subject() {
    return new Subject(new Target(account.id(), conversationId, null), request.string("title", ""));
  }

  final Work work() {
    String kind = state().string("kind", "");
    ServiceNotification.Status status =
        Work.statusOf(stopped, summary().isAsking(), kind, isAccepted());
    return new Work(subject(), status, summary().step(), Actions.stopOf(account.id(), id, null));
  }

  @Override
  final void setState(Json next) {
    super.setState(next);
    if (isWaitingForUser()) {
      account.notifier().askToOpenApp(subject().target(), Notice.Reason.NEEDS_ATTENTION);
    }
  }

  @Override
  final boolean mustGetThrough() {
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
  void rejected(Failure.Rejected failure) {
    Json record =
        Json.of(
            "kind",
            "rejected",
            "code",
            failure.code(),
            "error",
            failure.error(),
            "traceId",
            failure.traceId());
    end(record, Notice.Outcome.FAILED, failure.error());
  }

  /** Whether an earlier message of its conversation holds it back. */
  final boolean isQueued() {
    for (HeldRequest other : account.requests().values()) {
      if (other == this) {
        break;
      } else if (other.conversationId.equals(conversationId) && other.isBlocking()) {
        return true;
      }
    }
    return false;
  }

  /** Ends it as stopped before the server had started on it. */
  final void endCancelled() {
    end(Json.of("kind", "finished", "outcome", "cancelled"), Notice.Outcome.STOPPED, "");
  }

  /** Journals how it ended, tells the user unless {@code outcome} is null, and lets go of it. */
  final void end(Json record, Notice.Outcome outcome, String preview) {
    account.record(id, record);
    account.release(this);
    if (outcome == null) {
      account.journal().commit();
    } else {
      account.notifier().result(subject(), id, outcome, preview);
    }
  }

  /** The ids of its attachments, or null if it has none. */
  final List<String> attachmentIds() {
    return attachments.isEmpty()
        ? null
        : attachments.stream().map(file -> file.required("id")).collect(Collectors.toList());
  }

  /** Starts the next upload, if one is left. */
  final boolean upload() {
    if (uploaded == uploads.size()) {
      return false;
    }
    Json next = uploads.get(uploaded);
    File file = account.environment().attachments.fileOf(next.required("id"));
    Attempt attempt = attempt();
    if (!file.isFile()) {
      attempt.fail(new Failure.Refused(0, next.string("name") + " is gone", null));
      return true;
    }
    long before = bytesOf(uploaded);
    LongConsumer progress =
        sent ->
            account
                .environment()
                .loop
                .post(
                    () -> {
                      if (!attempt.isOver()) {
                        account.environment().contact();
                        account.environment().wakeLock.holdToWork();
                        setState(
                            Json.of(
                                "kind",
                                "uploading",
                                "sentBytes",
                                before + sent,
                                "totalBytes",
                                bytesOf(uploads.size())));
                      }
                    });
    sendFile(
        next,
        Bodies.file(file, next.string("type", ""), progress),
        attempt,
        () -> {
          uploaded++;
          resetBackOff();
          attempt.done();
        });
    return true;
  }

  /** Gives the server one file. */
  void sendFile(Json file, RequestBody body, Attempt attempt, Runnable then) {
    Request.Builder put = account.endpoint().to("attachments/" + file.required("id")).put(body);
    put.url(put.build().url().newBuilder().addQueryParameter("name", file.string("name")).build());
    account.endpoint().expect(put, attempt, stored -> then.run());
  }

  private static Failure.Refused refusalOf(Json request) {
    Json refusal = request.object("refusal");
    return request.has("refusal") && !request.flag("stopped")
        ? new Failure.Refused(
            (int) refusal.number("status", 0), refusal.string("error"), refusal.string("traceId"))
        : null;
  }

  private long bytesOf(int count) {
    return uploads.stream().limit(count).mapToLong(file -> file.number("size", 0)).sum();
  }
}
