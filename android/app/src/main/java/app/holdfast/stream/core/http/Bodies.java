package app.holdfast.stream.core.http;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.Okio;
import okio.Source;

/** Request bodies. Each is one-shot, because OkHttp would otherwise resend it unasked. */
public final class Bodies {
  private static final long PIECE_BYTES = 64 << 10;

  private Bodies() {}

  public static RequestBody json(String text) {
    return json(text, () -> {});
  }

  /** {@code onWrite} runs on a worker thread once there is a connection to write the body to. */
  public static RequestBody json(String text, Runnable onWrite) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return new OneShot("application/json", bytes.length) {
      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        onWrite.run();
        sink.write(bytes);
      }
    };
  }

  /** {@code progress} is given the bytes sent so far, on a worker thread. */
  static RequestBody file(File file, String type, LongConsumer progress) {
    return new OneShot(type, file.length()) {
      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        try (Source source = Okio.source(file)) {
          long sent = 0;
          for (long count; (count = source.read(sink.getBuffer(), PIECE_BYTES)) >= 0; ) {
            sink.emit();
            progress.accept(sent += count);
          }
        }
      }
    };
  }

  /** A form whose one field is a file. */
  public static RequestBody form(String name, RequestBody file) {
    return new MultipartBody.Builder()
        .setType(MultipartBody.FORM)
        .addFormDataPart("file", name, file)
        .build();
  }

  private abstract static class OneShot extends RequestBody {
    private final MediaType type;
    private final long length;

    OneShot(String type, long length) {
      this.type = MediaType.parse(type);
      this.length = length;
    }

    @Override
    public MediaType contentType() {
      return type;
    }

    @Override
    public long contentLength() {
      return length;
    }

    @Override
    public boolean isOneShot() {
      return true;
    }
  }
}
