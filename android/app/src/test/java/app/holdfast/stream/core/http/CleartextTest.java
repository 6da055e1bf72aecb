package app.holdfast.stream.core.http;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Json;
import java.io.File;
import java.util.List;
import java.util.Locale;
import okhttp3.HttpUrl;
import org.junit.Test;

public class CleartextTest {
  @Test
  public void sortsAddressesAsTheBrowserHostDoes() {
    Json cases = Json.parse(Disk.read(new File("../../e2e/scenarios/cleartext-cases.json")));
    for (Cleartext.Exposure exposure : Cleartext.Exposure.values()) {
      List<String> urls = cases.strings(exposure.name().toLowerCase(Locale.ROOT));
      assertFalse(urls.isEmpty());
      for (String text : urls) {
        HttpUrl url = HttpUrl.parse(text);
        assertEquals(
            text, exposure, url == null ? Cleartext.Exposure.FORBIDDEN : Cleartext.exposureOf(url));
      }
    }
  }
}
