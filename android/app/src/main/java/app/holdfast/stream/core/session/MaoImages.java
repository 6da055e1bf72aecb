package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Bodies;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.model.Attachment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;

/** One message's pictures on Mao, which takes them by URL. */
final class MaoImages {
  private final Endpoint endpoint;
  private final Map<String, String> urls = new HashMap<>();

  MaoImages(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  void upload(Attachment file, RequestBody body, Attempt attempt, Runnable then) {
    endpoint.api(
        "files/upload",
        Bodies.form(file.name(), body),
        attempt,
        stored -> {
          // Mao downloads the picture itself, and does not know under which address it is reached.
          String path = stored.string("url");
          HttpUrl url =
              path == null ? null : endpoint.config.baseUrl().resolve(path.replaceFirst("^/+", ""));
          if (url == null) {
            attempt.fail(new Failure.Transport(null));
          } else {
            urls.put(file.id(), url.toString());
            then.run();
          }
        });
  }

  List<String> urlsOf(List<Attachment> attachments) {
    return attachments.stream()
        .map(file -> file.url() == null ? urls.get(file.id()) : file.url())
        .collect(Collectors.toList());
  }
}
