package app.holdfast.stream.core;

import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/** A request body that says when it starts to go out, which is only once there is a connection. */
final class WatchedBody extends RequestBody {
  private final RequestBody body;
  private final Runnable onWrite;

  /** {@code onWrite} runs on a worker thread. */
  WatchedBody(RequestBody body, Runnable onWrite) {
    this.body = body;
    this.onWrite = onWrite;
  }

  @Override
  public MediaType contentType() {
    return body.contentType();
  }

  @Override
  public long contentLength() throws IOException {
    return body.contentLength();
  }

  @Override
  public boolean isOneShot() {
    return body.isOneShot();
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    onWrite.run();
    body.writeTo(sink);
  }
}
