package app.holdfast.stream.core;

/**
 * What a refusal does to a request, in either protocol.
 *
 * <pre>
 * stopped                    it is tried again, as after a transport error
 * not accepted               it waits for the user, and the journal keeps that through a restart
 * accepted, a bare status    it is shown, and tried again slowly
 * accepted, by the server    it waits for the user
 * </pre>
 */
abstract class RefusableRequest extends RetryingOperation {
  final String id;
  boolean stopped;

  RefusableRequest(Account account, Json request) {
    super(account, refusalOf(request));
    id = request.required("requestId");
    stopped = request.flag("stopped");
  }

  /** Whether the server is known to have it. */
  abstract boolean isAccepted();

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

  private static Failure.Refused refusalOf(Json request) {
    Json refusal = request.object("refusal");
    return request.has("refusal") && !request.flag("stopped")
        ? new Failure.Refused(
            (int) refusal.number("status", 0), refusal.string("error"), refusal.string("traceId"))
        : null;
  }
}
