package app.holdfast.stream.core.http;

import java.io.IOException;
import okhttp3.Interceptor;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Socket;
import okio.Source;

/**
 * Works around a leak in OkHttp 5.3: when a WebSocket is cancelled just as its handshake ends, the
 * response is closed but its socket is not. This makes closing the response close the socket.
 */
final class UpgradeGuard implements Interceptor {
  @Override
  public Response intercept(Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    Socket socket = response.socket();
    if (socket == null) {
      return response;
    }
    Source body =
        new ForwardingSource(new Buffer()) {
          @Override
          public void close() throws IOException {
            try {
              socket.getSink().close();
            } finally {
              socket.getSource().close();
            }
          }
        };
    return response.newBuilder().body(ResponseBody.create(Okio.buffer(body), null, 0)).build();
  }
}
