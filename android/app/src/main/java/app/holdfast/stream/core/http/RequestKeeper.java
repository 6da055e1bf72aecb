package app.holdfast.stream.core.http;

import java.util.Map;

/** An account, with the requests that it holds. */
public interface RequestKeeper extends AccountContext {
  /** By request id, in the order that they were submitted. */
  Map<String, HeldRequest> requests();

  /** Lets go of a request, so that those behind it can go on. */
  void release(HeldRequest request);
}
