package app.holdfast.stream.core;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Interceptor;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;

/** Counts the bytes of event streams that the host has dealt with, for a test to wait on. */
final class StreamMeter implements Interceptor {
  final AtomicLong taken = new AtomicLong();

  @Override
  public Response intercept(Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    if (!response.header("Content-Type", "").startsWith("text/event-stream")) {
      return response;
    }
    ResponseBody body = response.body();
    Source metered =
        new ForwardingSource(body.source()) {
          private long handedOver;

          // The host reads on only once its loop has taken the last bytes.
          @Override
          public long read(Buffer sink, long limit) throws IOException {
            taken.addAndGet(handedOver);
            return handedOver = super.read(sink, limit);
          }
        };
    return response
        .newBuilder()
        .body(ResponseBody.create(Okio.buffer(metered), body.contentType(), -1))
        .build();
  }
}
