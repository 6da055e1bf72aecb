package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.HostRequest;
import java.util.Map;

/** An account, with the requests that it holds. */
public interface RequestKeeper extends AccountContext {
  /** By request id, in the order that they were submitted. */
  Map<String, HeldRequest> requests();

  /** Takes on a request, unless it is held already or its end is journaled. */
  void submit(HostRequest request);

  /** Lets go of a request, so that those behind it can go on. */
  void release(HeldRequest request);
}
